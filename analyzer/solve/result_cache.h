/* The results of the last check, which hold while all that it read and asked gives the same
 * answers. */
#pragma once

#include "bind/options.h"
#include "load/index.h"
#include "model/model.h"

Digest result_cache_key(const Model *model, const Build *build, Cache *cache,
                        const CheckOptions *options);
Results *result_cache_load(Cache *cache, Digest key, Index *index);
/* `inputs` is the set of files that were read other than through the index. */
void result_cache_save(Cache *cache, Digest key, Index *index, GHashTable *inputs,
                       const Results *results);
