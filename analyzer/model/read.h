/* Loads model and rule files, and checks that what they refer to exists. */
#pragma once

#include "model/model.h"

/* Reads the YAML files in the subfolders of pteflow's own folder, then those in the user's folders,
 * which may be NULL. Later ones add to earlier ones. */
Model *model_load(const char *arch, const char *own_folder, char *const *user_folders,
                  GError **error);
