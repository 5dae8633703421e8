#include "cli/cli.h"

#include "base/watch.h"
#include "results/json.h"

enum { MAX_JOBS = 1024 };

static void add_entries(GOptionContext *context, Options *o, unsigned takes)
{
    const GOptionEntry tree[] = {{"tree", 0, 0, G_OPTION_ARG_FILENAME, &o->tree,
                                  takes & ANALYSES_NOTHING
                                      ? "Take the source that HTML shows from this tree"
                                      : "The kernel tree (default: the current folder)",
                                  "DIR"},
                                 {0}};
    const GOptionEntry build[] = {{"build", 0, 0, G_OPTION_ARG_FILENAME, &o->build_dir,
                                   "Use this configured build folder (O=)", "DIR"},
                                  {"config", 0, 0, G_OPTION_ARG_FILENAME, &o->config,
                                   "Use this .config file or make target", "NAME_OR_FILE"},
                                  {"compile-commands", 0, 0, G_OPTION_ARG_FILENAME, &o->database,
                                   "Use this compile_commands.json", "FILE"},
                                  {"jobs", 'j', 0, G_OPTION_ARG_INT, &o->jobs,
                                   "Use this many cores (default: all cores)", "N"},
                                  {"cache-dir", 0, 0, G_OPTION_ARG_FILENAME, &o->cache_dir,
                                   "Keep the cache here (default: ~/.cache/pteflow)", "DIR"},
                                  {"no-cache", 0, 0, G_OPTION_ARG_NONE, &o->no_cache,
                                   "Use a temporary cache and delete it", NULL},
                                  {0}};
    const GOptionEntry common[] = {
        {"arch", 0, 0, G_OPTION_ARG_FILENAME, &o->arch,
         "The architecture (default: the configuration's, or else x86)", "ARCH"},
        {"rules", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->rule_dirs,
         "Add the rules and model additions in this folder", "DIR"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->output, "Write to this file", "FILE"},
        {0}};
    const GOptionEntry engines[] = {{"engines", 0, 0, G_OPTION_ARG_FILENAME, &o->engines,
                                     "Some of flow,cocci,sparse (default: all)", "LIST"},
                                    {0}};
    const GOptionEntry report[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, &o->format,
                                    "text (default), json, sarif, html, gitlab, junit or mail",
                                    "FORMAT"},
                                   {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &o->baseline,
                                    "Count the findings in this JSON report as old", "FILE"},
                                   {"fail-on", 0, 0, G_OPTION_ARG_FILENAME, &o->fail_on,
                                    "Exit 1 from note, warning (default) or error on", "SEVERITY"},
                                   {"list-unknown", 0, 0, G_OPTION_ARG_NONE, &o->list_unknown,
                                    "List the unknown stores with their reasons", NULL},
                                   {0}};
    if (takes & (TAKES_TREE_OPTION | ANALYSES_NOTHING))
        g_option_context_add_main_entries(context, tree, NULL);
    if (!(takes & ANALYSES_NOTHING))
        g_option_context_add_main_entries(context, build, NULL);
    if (!(takes & ANALYSES_NOTHING) && takes & TAKES_REPORT_OPTIONS)
        g_option_context_add_main_entries(context, engines, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    if (takes & TAKES_REPORT_OPTIONS)
        g_option_context_add_main_entries(context, report, NULL);
}

/* GLib does not take -j4, which everyone who knows make will type. */
static char **separate_job_count(char **arguments)
{
    g_autoptr(GStrvBuilder) separated = g_strv_builder_new();
    for (; *arguments; arguments++) {
        bool joined = g_str_has_prefix(*arguments, "-j") && g_ascii_isdigit((*arguments)[2]);
        g_strv_builder_add_many(separated, joined ? "-j" : *arguments,
                                joined ? *arguments + 2 : NULL, NULL);
    }
    return g_strv_builder_end(separated);
}

static bool load_baseline(Options *options, GError **error)
{
    /* Writing there would accept the new findings unseen, or put another format in its place. */
    if (writes_onto(options, options->baseline))
        return fail(error,
                    "the report would replace the baseline %s: write it to another file, or "
                    "leave out --baseline to make a new one",
                    options->baseline);
    options->baseline_run = results_load(options->baseline, error);
    g_prefix_error(options->baseline_run ? NULL : error, "cannot use the baseline: ");
    return options->baseline_run != NULL;
}

bool options_parse(Options *options, const Subcommand *command, char **arguments, GError **error)
{
    options->jobs = (int)g_get_num_processors();
    g_set_prgname(intern_printf("pteflow %s", command->name));
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    const GOptionEntry operands[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, NULL},
        {0}};
    g_option_context_add_main_entries(context, operands, NULL);
    add_entries(context, options, command->takes);
    if (command->entries)
        g_option_context_add_main_entries(context, command->entries, NULL);
    g_auto(GStrv) words = separate_job_count(arguments);
    if (!g_option_context_parse_strv(context, &words, error))
        return false;
    unsigned count = options->operands ? g_strv_length(options->operands) : 0;
    if (count < command->least || count > command->most)
        return fail(error, "usage: pteflow %s [OPTION...] %s", command->name, command->operands);
    if ((options->build_dir != NULL) + (options->config != NULL) + (options->database != NULL) > 1)
        return fail(error, "give only one of --build, --config and --compile-commands");
    if (options->no_cache && options->cache_dir)
        return fail(error, "give only one of --cache-dir and --no-cache");
    if (!options->no_cache && !options->cache_dir)
        options->cache_dir = g_build_filename(g_get_user_cache_dir(), "pteflow", NULL);
    options->threshold = SEVERITY_WARNING;
    watch_file(options->output);
    if (options->jobs < 1 || options->jobs > MAX_JOBS)
        return fail(error, "-j takes a number from 1 to %d", MAX_JOBS);
    options->chosen_format = choose_format(options->format ? options->format : "text", error);
    return options->chosen_format &&
           (!options->fail_on || choose_word(options->fail_on, SEVERITY_NAMES, "--fail-on",
                                             &options->threshold, error)) &&
           (!options->baseline || load_baseline(options, error));
}

void options_clear(Options *o)
{
    char *const texts[] = {o->build_dir, o->config,  o->database,  o->arch, o->format,  o->output,
                           o->fail_on,   o->engines, o->cache_dir, o->tree, o->baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(o->rule_dirs);
    g_strfreev(o->operands);
    g_clear_pointer(&o->baseline_run, results_free);
}

static const char *const ENGINE_NAMES[] = {"flow", "cocci", "sparse", NULL};

bool choose_engines(const char *list, unsigned *engines, GError **error)
{
    g_auto(GStrv) names = list ? g_strsplit(list, ",", -1) : g_strdupv((char **)ENGINE_NAMES);
    for (char **name = names; *name; name++) {
        unsigned engine = 0;
        if (!choose_word(g_strstrip(*name), ENGINE_NAMES, "--engines", &engine, error))
            return false;
        *engines |= 1U << engine;
    }
    return *names || fail(error, "--engines names no engine");
}
