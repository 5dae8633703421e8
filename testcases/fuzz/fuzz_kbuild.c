/* What a dry run of kbuild prints, and the commands from it on their way through the cache. */
#include "fuzz.h"

#include "kbuild/internal.h"

static GString *output;

bool print_output(Make *make, const char *const *arguments, MakeOutput *result,
                  GError **error) __asm__("__wrap_run_make");

bool print_output(G_GNUC_UNUSED Make *make, G_GNUC_UNUSED const char *const *arguments,
                  MakeOutput *result, G_GNUC_UNUSED GError **error)
{
    *result = (MakeOutput){g_strdup(output->str), g_strdup(output->str), output->len % 2};
    return true;
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autoptr(GString) given = output = g_string_new_len(bytes, (gssize)size);
    /* A file of flags could be a device. */
    g_strdelimit(given->str, "@", '_');
    g_autoptr(GPtrArray) none = g_ptr_array_new(), inputs = g_ptr_array_new();
    const BuildArch arch = {.arch = "x86", .extra_images = none};
    Make make = {&(BuildRequest){.arch = &arch}, "/nonexistent", .inputs = inputs};
    g_autoptr(Build) listed = build_new(built_in_model()->flag_rules),
                     recalled = build_new(built_in_model()->flag_rules);
    listed->directory = "/build";
    g_autoptr(GError) error = NULL;
    if (!dry_run(&make, listed, &error))
        return 0;
    g_autoptr(GString) kept = g_string_new(NULL);
    write_commands(listed, kept);
    read_commands(recalled, kept->str, kept->len);
    g_assert(recalled->commands->len == listed->commands->len);
    g_assert(!compare_words(recalled->failures, listed->failures));
    g_assert(!compare_words(recalled->unknown_flags, listed->unknown_flags));
    for (unsigned i = 0; i < listed->commands->len; i++) {
        const Command *a = listed->commands->pdata[i], *b = recalled->commands->pdata[i];
        g_assert(!compare_commands(&a, &b) && a->common_dirs == b->common_dirs);
    }
    return 0;
}
