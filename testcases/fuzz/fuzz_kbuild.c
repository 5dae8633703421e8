/* What a dry run of kbuild prints, and the commands from it on their way through the cache. */
#include "fuzz.h"

#include "kbuild/internal.h"

static GString *output;

bool print_output(const Make *make, const char *const *arguments, GString *printed,
                  GError **error) __asm__("__wrap_run_make");

bool print_output(G_GNUC_UNUSED const Make *make, G_GNUC_UNUSED const char *const *arguments,
                  GString *printed, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(printed, output->str, (gssize)output->len);
    return true;
}

static bool same_words(const GPtrArray *a, const GPtrArray *b)
{
    bool same = a->len == b->len;
    for (unsigned i = 0; same && i < a->len; i++)
        same = g_str_equal(a->pdata[i], b->pdata[i]);
    return same;
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autoptr(GString) given = output = g_string_new_len(bytes, (gssize)size);
    g_autoptr(GPtrArray) none = g_ptr_array_new(), inputs = g_ptr_array_new(),
                         listed = g_ptr_array_new_with_free_func(command_free),
                         recalled = g_ptr_array_new_with_free_func(command_free);
    Make make = {.source = "/nonexistent",
                 .arch = &(BuildArch){.arch = "x86", .extra_images = none}};
    Build build = {.directory = "/build", .commands = listed, .flag_prefixes = none};
    g_autoptr(GError) error = NULL;
    if (!dry_run(&make, &build, inputs, &error))
        return 0;
    g_autoptr(GString) kept = g_string_new(NULL);
    write_commands(&build, kept);
    build.commands = recalled;
    read_commands(&build, kept->str, kept->len);
    g_assert(recalled->len == listed->len);
    for (unsigned i = 0; i < listed->len; i++) {
        const Command *a = listed->pdata[i], *b = recalled->pdata[i];
        g_assert(a->source == b->source && a->common_dirs == b->common_dirs);
        g_assert(same_words(a->flags, b->flags) && same_words(a->include_dirs, b->include_dirs));
    }
    return 0;
}
