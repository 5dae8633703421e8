/* Where the model does not fit the build, and which checks are broken or off for that. */
#pragma once

#include "bind/analysis.h"

/* For a name that the model's C code found undeclared. Returns whether that breaks it. */
bool miss_declaration(Analysis *analysis, const char *word, Written at);
/* For a fact that fails its test. */
void break_part(Analysis *analysis, const Named *part, const char *trouble);
/* Once the probes have run: works out which checks rest on what is broken. */
void spread_troubles(Analysis *analysis);
/* Then turns off the checks that ask about what this build does not have. */
void turn_off_inapplicable(Analysis *analysis);

/* Makes the check incomplete. */
void report_trouble(const Analysis *analysis, const char *trouble);
