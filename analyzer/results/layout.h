/* What the writer and the reader of the findings file must agree on. */
#pragma once

#include "results/results.h"

enum { FORMAT_VERSION = 1 };

/* Each standing has its own list, so that "findings" holds only what needs attention. */
static const char *const STANDING_KEYS[STANDING_COUNT] = {[STANDING_NEW] = "findings",
                                                          [STANDING_OLD] = "old",
                                                          [STANDING_FIXED] = "fixed",
                                                          [STANDING_SUPPRESSED] = "suppressed"};

typedef struct {
    const char *key;
    size_t offset;
} FindingText;

/* The strings of a finding that may be null. */
static const FindingText FINDING_TEXTS[] = {{"area", offsetof(Finding, area)},
                                            {"before", offsetof(Finding, before)},
                                            {"after", offsetof(Finding, after)},
                                            {"flag", offsetof(Finding, flag)},
                                            {"spelling", offsetof(Finding, spelling)},
                                            {"anchor", offsetof(Finding, anchor)},
                                            {"fix", offsetof(Finding, fix)},
                                            {"diff", offsetof(Finding, diff)},
                                            {"suppression", offsetof(Finding, suppression)},
                                            {0}};

static const struct {
    const char *key;
    size_t offset;
} ORIGIN_KEYS[] = {{"subject", offsetof(PatchOrigin, subject)},
                   {"author", offsetof(PatchOrigin, author)},
                   {"commit", offsetof(PatchOrigin, commit)},
                   {"mail_subject", offsetof(PatchOrigin, mail_subject)},
                   {"message_id", offsetof(PatchOrigin, message_id)},
                   {"references", offsetof(PatchOrigin, references)}};
