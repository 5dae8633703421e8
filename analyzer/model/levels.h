/* A rule is written once for all levels of the page table, with `pxx` for the level's name. */
#pragma once

#include "model/model.h"

/* Replaces each name, property and check that has `pxx` by one for each of the model's levels. */
bool spell_out_levels(Model *model, GError **error);
