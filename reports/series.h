/* What the text and the mails of a series share. */
#pragma once

#include "reports/report.h"

/* The findings that the patch brings in. */
GPtrArray *findings_of_patch(const Results *results, const PatchResult *patch);
/* The finding, and the later patch that mends it. */
void write_patch_finding(const Results *results, const Finding *finding, const TextStyle *style,
                         GString *out);
/* What the patch fixes, its remarks and its changes to the map. */
void write_patch_notes(const Results *results, const PatchResult *patch, const TextStyle *style,
                       GString *out);
