/* Turns the texts of each rule's checks into what they name, and refuses keys that do not fit. */
#pragma once

#include "model/model.h"

bool resolve_rules(Model *model, GError **error);
