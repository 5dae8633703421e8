#include "fuzz.h"

#include "model/formula.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autofree char *text = g_strndup(bytes, size);
    g_autoptr(GError) error = NULL;
    /* The length chooses which names are allowed. */
    const Formula *formula =
        formula_parse(built_in_model(), text, ~(1U << size % 8), (Written){"rule.yaml", 1}, &error);
    g_assert(!formula != !error);
    if (formula)
        formula_mentions(formula, &(Named){0});
    return 0;
}
