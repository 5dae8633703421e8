/*
 * Gets the commands from kbuild in three steps: configuring, generating the headers and a dry run.
 * Each starts in an empty folder, and is kept until anything that it read or looked for changes.
 */
#include "kbuild/internal.h"

#include "kbuild/layout.h"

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
    const char *config, *home;
    int lock; /* on the home, or -1 */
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

static const char *configured_folder(const Asking *asking)
{
    return intern_printf("%s/config", asking->home);
}

static bool fill_configuration(const Asking *asking, GError **error)
{
    return fill_folder(asking, configured_folder(asking), configure, asking->config, error);
}

static bool prepare(Asking *asking, GError **error)
{
    if (!fill_configuration(asking, error))
        return false;
    asking->key = digest_configuration(asking, configured_folder(asking));
    asking->build->directory = intern_printf("%s/out", asking->home);
    return fill_folder(asking, asking->build->directory, generate_headers,
                       configured_folder(asking), error);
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

static bool enter_home(Asking *asking, const BuildRequest *request, GError **error)
{
    Cache *cache = asking->cache;
    asking->make.request = request;
    const char *tree = without_links(request->tree), *root = without_links(cache_directory(cache));
    if (!root || strpbrk(tree, " :") || strpbrk(root, " :") ||
        strpbrk(cache_directory(cache), " :"))
        return fail(error,
                    "kbuild takes no space or colon in the path of the tree (%s) or the "
                    "cache (%s)",
                    tree, cache_directory(cache));
    const char *config = asking->config, *compiler = compiler_variable(request->arch, config);
    Digest key = digest_text(digest_text(files_digest(cache_files(cache), config), config), tree);
    key = digest_replaced(digest_tools(digest_text(key, request->arch->arch), compiler), request);
    const char *home = asking->home = intern_printf("%s/builds/%016" PRIx64, root, key);
    if (!mark_disposable(home) || (asking->lock = open(home, O_RDONLY | O_CLOEXEC)) < 0)
        return fail(error, "cannot write to %s: %s", home, g_strerror(errno));
    flock(asking->lock, LOCK_EX);
    futimens(asking->lock, NULL); /* Pruning goes by this time. */
    const char *view =
        g_intern_string(make_view(request, tree, intern_printf("%s/view", home), error));
    asking->make.source = view;
    asking->make.compiler = compiler;
    asking->key = digest_text(key ^ cache_key(cache, "kbuild"), view ? view : "");
    return view != NULL;
}

static bool begin_asking(Asking *asking, const BuildRequest *request, GError **error)
{
    if (!request->replaced || !request->distrusts_replaced)
        return enter_home(asking, request, error);
    BuildRequest without = *request;
    without.replaced = NULL;
    Asking trusted = *asking;
    bool done = enter_home(&trusted, &without, error) && fill_configuration(&trusted, error);
    close(trusted.lock);
    if (!done || !enter_home(asking, request, error))
        return false;
    asking->make.trusted = configured_folder(&trusted);
    return true;
}

bool ask_kbuild(Build *build, const BuildRequest *request, const char *config, Cache *cache,
                GError **error)
{
    Asking asking = {build, cache, .config = config, .lock = -1};
    bool done = begin_asking(&asking, request, error);
    build->view = asking.make.source;
    done = done && (build->directory || prepare(&asking, error)) && list_commands(&asking, error);
    close(asking.lock);
    return done;
}

char *complete_configuration(const BuildRequest *request, Cache *cache, GError **error)
{
    Asking asking = {NULL, cache, .config = without_links(request->config), .lock = -1};
    char *text = begin_asking(&asking, request, error) && fill_configuration(&asking, error)
                     ? read_text(intern_printf("%s/.config", configured_folder(&asking)), error)
                     : NULL;
    close(asking.lock);
    return text;
}
