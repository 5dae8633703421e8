/* The keys of model and rule files. */
#pragma once

#include "model/schema.h"

extern const Schema MODEL_SCHEMA, COMPILER_SCHEMA, RULE_SCHEMA;
