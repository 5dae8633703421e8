/* Which findings are the same one, within a run and from one state of a tree to another. */
#pragma once

#include "base/files.h"
#include "results/results.h"

/* Like digest_text(), but NULL counts as the empty string. */
Digest digest_optional(Digest seed, const char *text);
/* Of a place, without its function. */
Digest digest_place(Digest seed, Where where);
/* Of what a finding is, wherever it stands. */
Digest digest_kind(const Finding *finding);

/* Gives each finding without a fingerprint, or with that of an earlier one, an unused one.
 * `reserved` may be NULL; the fingerprints of its findings are not given out. */
void give_fingerprints(const GPtrArray *findings, const GPtrArray *reserved);

/* Sets Finding.anchor from Finding.sources. The findings must be sorted by place. */
void give_anchors(const GPtrArray *findings);
/* Takes the sources from the findings whose anchors do not fit them, and counts those. */
unsigned drop_changed_sources(const GPtrArray *findings);

/* Pairs the findings of two states by their source. Each paired one gets its earlier fingerprint,
 * and every other one a fingerprint that `before` does not have. */
void results_inherit(Results *now, const Results *before);

/* Interned fingerprint -> Finding, for all that are not fixed. */
GHashTable *index_fingerprints(const GPtrArray *findings);
