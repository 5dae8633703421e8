/* The results of the last check, which hold while all that it read and asked gives the same
 * answers. */
#pragma once

#include "check/check.h"
#include "load/loader.h"

Digest memo_key(const Model *model, const Build *build, Cache *cache, const CheckOptions *options);
Results *memo_recall(Cache *cache, Digest key, Index *index);
/* `inputs` is the set of files that were read other than through the index. */
void memo_save(Cache *cache, Digest key, Index *index, GHashTable *inputs, const Results *results);
