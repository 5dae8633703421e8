/*
 * Gets the commands from kbuild in three steps: configuring, generating the headers and a dry run.
 * Each starts in an empty folder, and is kept until anything that it read or looked for changes.
 */
#include "kbuild/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    Build *build;
    Cache *cache;
    Make make; /* what the steps have in common */
    Digest key;
} Asking;

typedef bool Step(Make *make, const char *from, GError **error);

static Make make_in(const Asking *asking, const char *output, GPtrArray *inputs)
{
    Make make = asking->make;
    make.output = output;
    make.inputs = inputs;
    make.scratch = cache_scratch(asking->cache, ".make");
    return make;
}

/* A folder holds only its latest state, while the cache may know an earlier one. So both get a
 * token, which must agree. */
static bool fill_folder(const Asking *asking, const char *folder, Step *step, const char *from,
                        GError **error)
{
    Digest key = digest_text(asking->key, folder);
    const char *token_path = intern_printf("%s/.token", folder);
    g_autofree char *present = read_text(token_path, NULL);
    size_t size = 0;
    g_autoptr(GMappedFile) saved = cache_load(asking->cache, key, &size);
    if (saved && present && size == strlen(present) &&
        !memcmp(g_mapped_file_get_contents(saved), present, size))
        return true;
    (void)unlink(token_path);
    remove_tree(folder);
    g_mkdir_with_parents(folder, 0700);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    Make make = make_in(asking, folder, inputs);
    if (!find_toolchain(&make, error) || !step(&make, from, error))
        return false;
    g_autoptr(GString) token = g_string_new(NULL);
    g_string_printf(token, "%08x%08x", g_random_int(), g_random_int());
    if (!make.is_untraced)
        cache_save(asking->cache, key, inputs, token);
    return g_file_set_contents(token_path, token->str, -1, error);
}

static Digest digest_configuration(const Asking *asking, const char *folder)
{
    return digest_number(asking->key,
                         files_digest(cache_files(asking->cache),
                                      intern_printf("%s/include/config/auto.conf", folder)));
}

static bool prepare(Asking *asking, const char *home, const char *config, GError **error)
{
    const char *configured = intern_printf("%s/config", home);
    if (!fill_folder(asking, configured, configure, config, error))
        return false;
    asking->key = digest_configuration(asking, configured);
    asking->build->directory = intern_printf("%s/out", home);
    return fill_folder(asking, asking->build->directory, generate_headers, configured, error);
}

Digest digest_listing(Digest key, const BuildArch *arch)
{
    key = digest_text(key, "commands");
    for (unsigned i = 0; i < arch->flag_rules->len; i++) {
        const FlagRule *rule = &g_array_index(arch->flag_rules, FlagRule, i);
        key = digest_text(digest_text(key, pattern_text(rule->match)), rule->becomes);
    }
    EACH (const char, image, arch->extra_images)
        key = digest_text(key, image);
    return key;
}

static bool list_commands(const Asking *asking, GError **error)
{
    Build *build = asking->build;
    Digest key = digest_text(digest_configuration(asking, build->directory), build->directory);
    key = digest_listing(key, asking->make.request->arch);
    size_t size = 0;
    g_autoptr(GMappedFile) saved = cache_load(asking->cache, key, &size);
    if (saved) {
        read_commands(build, g_mapped_file_get_contents(saved), size);
        return true;
    }
    /* Even a dry run makes folders, so it gets one of its own. */
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    Make make = make_in(asking, cache_scratch(asking->cache, ".build"), inputs);
    if (!find_toolchain(&make, error) || !mirror_configuration(&make, build->directory, error) ||
        !dry_run(&make, build, error))
        return false;
    g_autoptr(GString) bytes = g_string_new(NULL);
    write_commands(build, bytes);
    if (!make.is_untraced)
        cache_save(asking->cache, key, inputs, bytes);
    return true;
}

/* What the tracer cannot see is how the programs would be found with another PATH. */
Digest digest_tools(Digest key, const char *compiler)
{
    const char *prefix = g_getenv("CROSS_COMPILE");
    const char *const programs[] = {intern_printf("%sgcc", prefix ? prefix : ""), "clang"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *path = g_find_program_in_path(programs[i]);
        key = digest_text(key, path ? path : "");
    }
    return digest_environment(digest_text(key, compiler ? compiler : ""));
}

bool ask_kbuild(Build *build, const BuildRequest *request, const char *config, Cache *cache,
                GError **error)
{
    g_autofree char *root = realpath(cache_directory(cache), NULL);
    if (!root || strpbrk(build->tree, " :") || strpbrk(root, " :") ||
        strpbrk(cache_directory(cache), " :"))
        return fail(error,
                    "kbuild takes no space or colon in the path of the tree (%s) or the "
                    "cache (%s)",
                    build->tree, cache_directory(cache));
    const char *compiler = compiler_variable(request->arch, config);
    Digest key =
        digest_text(digest_text(files_digest(cache_files(cache), config), config), build->tree);
    key = digest_tools(digest_text(key, request->arch->arch), compiler);
    const char *home = intern_printf("%s/builds/%016" PRIx64, root, key);
    int lock = mark_disposable(home) ? open(home, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return fail(error, "cannot write to %s: %s", home, g_strerror(errno));
    flock(lock, LOCK_EX);
    futimens(lock, NULL); /* Pruning goes by this time. */
    build->view = g_intern_string(
        clean_view(build->tree, request->arch->arch, intern_printf("%s/view", home), error));
    Asking asking = {build,
                     cache,
                     {request, build->view, .compiler = compiler},
                     digest_text(key ^ cache_key(cache, "kbuild"), build->view ? build->view : "")};
    bool done = build->view && (build->directory || prepare(&asking, home, config, error)) &&
                list_commands(&asking, error);
    close(lock);
    return done;
}
