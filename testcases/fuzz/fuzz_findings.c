/* A findings file is refused with a reason, or can be written again and read once more. */
#include "fuzz.h"

#include "results/json.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autoptr(json_t) given = json_loadb(bytes, size, 0, NULL);
    if (!given)
        return -1;
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) first = results_from_json(given, &error);
    g_assert(!first != !error);
    if (!first)
        return 0;
    g_autoptr(json_t) written = results_to_json(first);
    g_autoptr(Results) second = results_from_json(written, &error);
    g_assert_no_error(error);
    g_assert(second->findings->len == first->findings->len);
    return 0;
}
