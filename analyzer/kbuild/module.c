/* Adds the commands of an external module to those of the kernel, of which there may be none. */
#include "kbuild/internal.h"

#include "kbuild/layout.h"

bool use_headers(Build *build, const BuildRequest *request, GError **error)
{
    if (request->config)
        return fail(error, "%s has only a kernel's headers, so it cannot take --config",
                    request->tree);
    const char *folder = request->build_dir ? request->build_dir : request->tree;
    build->origin = intern_printf("%s/.config", folder);
    build->directory = without_links(folder);
    static const char *const NEEDED[] = {"include/config/auto.conf",
                                         "include/generated/autoconf.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDED); i++)
        if (!is_file(intern_printf("%s/%s", folder, NEEDED[i])))
            return fail(error,
                        "%s has neither the kernel's source nor %s: name the folder that modules "
                        "are built against, such as /lib/modules/VERSION/build",
                        folder, NEEDED[i]);
    return true;
}

static Digest listing_key(const Make *make, Cache *cache)
{
    const Module *module = make->request->module;
    Digest key = digest_tools(cache_key(cache, "module"), make->compiler);
    key = digest_text(digest_text(digest_text(key, make->source), make->output), module->folder);
    for (char **variable = module->variables; variable && *variable; variable++)
        key = digest_text(key, *variable);
    key = digest_number(key,
                        files_digest(cache_files(cache),
                                     intern_printf("%s/include/config/auto.conf", make->output)));
    return digest_listing(digest_text(key, make->request->arch->arch), make->request->arch);
}

/* A module's makefile often has other programs look into the module and the generated headers. */
static void add_own_inputs(const Make *make)
{
    const char *const folders[] = {make->request->module->folder, make->output};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        read_trace(&(Make){.source = folders[i], .output = make->scratch, .scratch = make->scratch},
                   intern_printf("%s/trace", make->scratch), make->inputs);
}

/* With M=, kbuild only reads the kernel's build folder. So it needs no copy of that. */
static bool list_module(Build *listed, const BuildRequest *request, Cache *cache, GError **error)
{
    if (strpbrk(listed->module, " :%;"))
        return fail(error,
                    "kbuild takes no space, colon, semicolon or %% in the path of a module (%s)",
                    listed->module);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    Make make = {request,
                 listed->view ? listed->view : listed->tree,
                 listed->directory,
                 cache_scratch(cache, ".make"),
                 compiler_variable(request->arch, intern_printf("%s/.config", listed->directory)),
                 .inputs = inputs};
    Digest key = listing_key(&make, cache);
    size_t size = 0;
    g_autoptr(GMappedFile) saved = cache_load(cache, key, &size);
    if (saved) {
        read_commands(listed, g_mapped_file_get_contents(saved), size);
        return true;
    }
    if (!find_toolchain(&make, error) || !dry_run(&make, listed, error))
        return false;
    add_own_inputs(&make);
    g_autoptr(GString) bytes = g_string_new(NULL);
    write_commands(listed, bytes);
    if (!make.is_untraced)
        cache_save(cache, key, inputs, bytes);
    return true;
}

static void take_commands(Build *build, const Build *listed)
{
    EACH (Command, command, listed->commands) {
        if (is_file(command->source)) {
            g_ptr_array_add(build->commands, command);
            continue;
        }
        add_unique(build->limits,
                   intern_printf("only a build generates %s, so it was not read", command->source));
        command_free(command);
    }
    EACH (const char, flag, listed->unknown_flags)
        add_unique(build->unknown_flags, flag);
}

bool add_module(Build *build, const BuildRequest *request, Cache *cache, GError **error)
{
    const Module *module = request->module;
    build->module = module->folder;
    if (build->lacks_source)
        add_unique(build->limits, g_intern_static_string("the kernel's source is not here, so the "
                                                         "model says what its functions do"));
    if (request->database)
        return true;
    /* The cache keeps the module's lists apart from the kernel's. */
    g_autoptr(GPtrArray) commands = g_ptr_array_new(), failures = g_ptr_array_new(),
                         unknown_flags = g_ptr_array_new();
    Build listed = *build;
    listed.commands = commands;
    listed.failures = failures;
    listed.unknown_flags = unknown_flags;
    g_autoptr(GError) problem = NULL;
    list_module(&listed, request, cache, &problem);
    take_commands(build, &listed);
    if (module->is_being_built) {
        const char *failure = failures->len ? failures->pdata[0] : NULL;
        build->why_unlisted = failure || !problem ? failure : g_intern_string(problem->message);
        return true;
    }
    g_ptr_array_extend(build->failures, failures, NULL, NULL);
    if (problem)
        return fail(error, "%s", problem->message);
    return build->commands->len ||
           fail(error, "all C files of %s are generated: build it first", module->folder);
}
