#include "explain/draft.h"

Draft *draft_new(const Check *check)
{
    Draft *draft = g_new0(Draft, 1);
    Finding *finding = draft->finding = finding_new();
    finding->rule = check->rule->id;
    finding->engine = "flow";
    finding->severity = check->severity;
    finding->message = check->message;
    finding->fix = check->fix;
    draft->switches = "";
    return draft;
}

void draft_free(void *pointer)
{
    Draft *draft = pointer;
    g_clear_pointer(&draft->finding, finding_free);
    g_free(draft);
}
