/* Chooses where the compile commands come from, and keeps them until a makefile changes. */
#include "kbuild/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *real_path(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_intern_string(real);
}

static const char *below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *build_relative(const Build *build, const char *path)
{
    const char *real = real_path(path);
    const char *relative = below(real ? real : path, build->directory);
    if (!relative)
        relative = below(real ? real : path, build->tree);
    if (!relative)
        relative = below(path, build->tree);
    if (!relative && build->view)
        relative = below(path, build->view);
    return g_intern_string(relative ? relative : path);
}

static bool find_tree(Build *build, const BuildRequest *request, GError **error)
{
    build->tree = real_path(request->tree);
    if (!build->tree)
        return fail(error, "%s: %s", request->tree, g_strerror(errno));
    const char *const needed[] = {"Makefile", "include/linux",
                                  intern_printf("arch/%s", request->arch->arch)};
    /* A compile database stands in for kbuild. */
    for (size_t i = request->database ? 1 : 0; i < G_N_ELEMENTS(needed); i++)
        if (!g_file_test(intern_printf("%s/%s", build->tree, needed[i]), G_FILE_TEST_EXISTS))
            return fail(error, "%s is not a Linux source tree: it has no %s", request->tree,
                        needed[i]);
    return true;
}

/* Sets build->directory if the user has a prepared one. Returns a file or a make target. */
static const char *find_configuration(Build *build, const BuildRequest *request, GError **error)
{
    if (request->config) {
        build->origin = g_intern_string(request->config);
        if (is_file(request->config))
            return real_path(request->config);
        bool target = g_regex_match_simple("^\\w[\\w.-]*config$", request->config, 0, 0);
        if (!target)
            fail(error, "--config %s is neither a file nor a target such as defconfig",
                 request->config);
        return target ? build->origin : NULL;
    }
    const char *folder = request->build_dir ? real_path(request->build_dir) : build->tree;
    const char *file = folder ? intern_printf("%s/.config", folder) : NULL;
    if (file && is_file(file)) {
        build->origin =
            request->build_dir ? intern_printf("%s/.config", request->build_dir) : ".config";
        build->directory = is_prepared(folder) ? folder : NULL;
        return file;
    }
    if (!request->build_dir)
        return build->origin = "defconfig";
    fail(error, "--build %s is not a configured build folder: it has no .config",
         request->build_dir);
    return NULL;
}

static bool ask_kbuild(Build *build, const Make *own, const char *config, Cache *cache, Digest key,
                       GError **error)
{
    if (!find_toolchain(own, error))
        return false;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    if (build->directory == own->output) {
        if (!prepare(own, config, error))
            return false;
        list_configuration_inputs(own, config, inputs);
    }
    g_ptr_array_add(inputs, (void *)intern_printf("%s/include/config/auto.conf", build->directory));
    /* Even a dry run makes folders, so it gets one of its own. */
    Make dry = *own;
    dry.output = cache_scratch(cache, ".build");
    if (!mirror_configuration(&dry, build->directory, error) ||
        !dry_run(&dry, build, inputs, error))
        return false;
    g_autoptr(GString) saved = g_string_new(NULL);
    write_commands(build, saved);
    cache_save(cache, key, inputs, saved);
    return true;
}

static bool recall_commands(Build *build, Cache *cache, Digest key)
{
    size_t size = 0;
    g_autoptr(GMappedFile) saved = cache_load(cache, key, &size);
    if (saved)
        read_commands(build, g_mapped_file_get_contents(saved), size);
    return saved != NULL;
}

/* Such a source is one that only a full build generates. */
static void drop_missing_sources(Build *build, Files *files)
{
    for (unsigned i = build->commands->len; i-- > 0;)
        if (!files_stamp(files, ((const Command *)build->commands->pdata[i])->source))
            g_ptr_array_remove_index_fast(build->commands, i);
}

static bool commands_from_kbuild(Build *build, const BuildRequest *request, Cache *cache,
                                 GError **error)
{
    if (strpbrk(build->tree, " :") || strpbrk(cache_directory(cache), " :"))
        return fail(error,
                    "kbuild takes no space or colon in the path of the tree (%s) or the "
                    "cache (%s)",
                    build->tree, cache_directory(cache));
    const char *config = find_configuration(build, request, error);
    if (!config)
        return false;
    Digest key =
        digest_text(digest_text(files_digest(cache_files(cache), config), config), build->tree);
    key = digest_text(digest_text(key, request->arch->arch), build->directory ? "theirs" : "ours");
    EACH (const char, image, request->arch->extra_images)
        key = digest_text(key, image);
    EACH (const char, prefix, request->arch->flag_prefixes)
        key = digest_text(key, prefix);
    const char *compiler = compiler_variable(request->arch, config);
    const char *const choices[] = {compiler, g_getenv("LLVM"), g_getenv("CROSS_COMPILE")};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        key = choices[i] ? digest_text(key, choices[i]) : key;

    const char *home = intern_printf("%s/builds/%016" PRIx64, cache_directory(cache), key);
    Make make = {.output = intern_printf("%s/out", home),
                 .arch = request->arch,
                 .jobs = request->jobs,
                 .compiler = compiler};
    mark_disposable(home);
    g_mkdir_with_parents(make.output, 0700);
    if (!build->directory)
        build->directory = make.output = real_path(make.output);
    make.source =
        clean_view(build->tree, request->arch->arch, intern_printf("%s/view", home), error);
    if (!make.source)
        return false;
    key = digest_text(key ^ cache_key(cache, "commands"), make.source);
    build->view = g_intern_string(make.source);

    int lock = open(home, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return fail(error, "cannot open %s: %s", home, g_strerror(errno));
    flock(lock, LOCK_EX);
    futimens(lock, NULL); /* Pruning goes by this time. */
    bool found =
        recall_commands(build, cache, key) || ask_kbuild(build, &make, config, cache, key, error);
    close(lock);
    drop_missing_sources(build, cache_files(cache));
    return found;
}

static int compare_commands(const void *a, const void *b)
{
    const Command *left = *(Command *const *)a, *right = *(Command *const *)b;
    int order = strcmp(left->source, right->source);
    for (unsigned i = 0; !order && i < MIN(left->flags->len, right->flags->len); i++)
        order = strcmp(left->flags->pdata[i], right->flags->pdata[i]);
    return order ? order : (int)left->flags->len - (int)right->flags->len;
}

/* Returns whether a command compiles a file of the tree. A compile database may reach the tree
 * through a link, which then is its view. */
static bool find_tree_in_commands(Build *build)
{
    bool found = false;
    EACH (const Command, command, build->commands) {
        const char *relative = below(real_path(command->source), build->tree);
        found |= relative != NULL;
        if (relative && !build->view && g_str_has_suffix(command->source, relative))
            build->view = intern_printf(
                "%.*s", (int)(strlen(command->source) - strlen(relative) - 1), command->source);
        if (found && build->view)
            break;
    }
    return found;
}

Build *build_open(const BuildRequest *request, Cache *cache, GError **error)
{
    g_autoptr(Build) build = g_new0(Build, 1);
    build->commands = g_ptr_array_new_with_free_func(command_free);
    build->origin = g_intern_string(request->database);
    build->flag_prefixes = request->arch->flag_prefixes;
    if (!find_tree(build, request, error) ||
        !(request->database ? read_database(build, request->database, error)
                            : commands_from_kbuild(build, request, cache, error)))
        return NULL;
    if (!find_tree_in_commands(build)) {
        fail(error, "%s compiles no C file of %s", build->origin, request->tree);
        return NULL;
    }

    g_ptr_array_sort(build->commands, compare_commands);
    for (unsigned i = build->commands->len - 1; i > 0; i--)
        if (!compare_commands(&build->commands->pdata[i - 1], &build->commands->pdata[i]))
            g_ptr_array_remove_index(build->commands, i);
    return g_steal_pointer(&build);
}

void build_stand_in(const Build *build, Files *files, const char *file, const char *replacement)
{
    const char *path = intern_printf("%s/%s", build->tree, file);
    files_stand_in(files, path, replacement);
    const char *alias = intern_printf("%s/%s", build->view ? build->view : build->tree, file);
    files_stand_in(files, alias, g_strcmp0(replacement, path) ? replacement : alias);
}

const char *build_absolute(const Build *build, const char *file)
{
    if (g_path_is_absolute(file))
        return file;
    const char *generated = intern_printf("%s/%s", build->directory, file),
               *own = intern_printf("%s/%s", build->tree, file);
    return !is_file(own) && is_file(generated) ? generated : own;
}

void build_free(Build *build)
{
    g_ptr_array_unref(build->commands);
    g_free(build);
}
