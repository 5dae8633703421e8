/* What the text and the mails of a series share. */
#pragma once

#include "reports/report.h"

/* The findings that the patch brings in. */
GPtrArray *findings_of_patch(const Results *results, const PatchResult *patch);
/* A sentence if a later patch mends the finding, or else NULL. */
const char *mended_later(const Results *results, const Finding *finding);
/* What the patch fixes, its remarks and its changes to the map. */
void write_patch_notes(const Results *results, const PatchResult *patch, const TextStyle *style,
                       GString *out);
