/* Reduces a compiler's command line to what libclang needs. The model's rules say what each flag
 * means; this knows how gcc and clang let one be spelled. */
#include "kbuild/internal.h"

enum { MAX_RESPONSE_FILES = 64 };

/* The options that take a value, which may be joined to them or be the next word. */
static const struct {
    const char *spelling, *option;
} WITH_VALUE[] = {{"-I", "-I"},
                  {"-D", "-D"},
                  {"-U", "-U"},
                  {"-o", "-o"},
                  {"-include", "-include"},
                  {"-imacros", "-imacros"},
                  {"-isystem", "-isystem"},
                  {"-iquote", "-iquote"},
                  {"-idirafter", "-idirafter"},
                  {"-MF", "-MF"},
                  {"-MT", "-MT"},
                  {"-MQ", "-MQ"},
                  {"-x", "-x"},
                  {"-mllvm", "-mllvm"},
                  {"-Xclang", "-Xclang "},
                  {"-Xassembler", "-Wa,"},
                  {"-Xlinker", "-Wl,"},
                  {"-Xpreprocessor", "-Wp,"},
                  {"-target", "--target="},
                  {"--param", "--param="},
                  {"--std", "-std="},
                  {"--output", "-o"},
                  {"--include", "-include"},
                  {"--imacros", "-imacros"},
                  {"--include-directory", "-I"},
                  {"--include-directory-after", "-idirafter"},
                  {"--define-macro", "-D"},
                  {"--undefine-macro", "-U"}};

typedef struct {
    Build *build;
    const char *directory;
    Command *command;
    GPtrArray *late_words; /* those for the preprocessor alone, which gets them after the others */
    GPtrArray *late_dirs;
    unsigned response_files;
} Reading;

/* The flag as the parser should see it, or "". */
static const char *parser_flag(Build *build, const char *flag)
{
    const char *result = g_hash_table_lookup(build->parser_flags, flag);
    for (unsigned i = build->flag_rules->len; !result && i-- > 0;) {
        const FlagRule *rule = &g_array_index(build->flag_rules, FlagRule, i);
        if (!pattern_occurs(rule->match, flag))
            continue;
        g_autofree char *replaced = pattern_replace(rule->match, flag, rule->becomes);
        result = g_intern_string(replaced);
        g_hash_table_insert(build->parser_flags, g_strdup(flag), (void *)result);
    }
    if (!result)
        add_unique(build->unknown_flags, g_intern_string(flag));
    return result ? result : "";
}

/* Steps over the value if that is a word of its own. */
static const char *split_option(char *const **word, const char **value)
{
    const char *text = **word;
    for (size_t i = 0; i < G_N_ELEMENTS(WITH_VALUE); i++) {
        if (text[1] != WITH_VALUE[i].spelling[1] || !g_str_has_prefix(text, WITH_VALUE[i].spelling))
            continue;
        const char *joined = text + strlen(WITH_VALUE[i].spelling);
        bool is_long = text[1] == '-';
        if (is_long && *joined && *joined != '=')
            continue;
        *value = *joined || !(*word)[1] ? joined + (is_long && *joined) : *++*word;
        return WITH_VALUE[i].option;
    }
    *value = text;
    return "";
}

static void add_path_option(const Reading *reading, const char *option, const char *path)
{
    g_ptr_array_add(reading->command->flags, (void *)g_intern_string(option));
    g_ptr_array_add(reading->command->flags, (void *)path);
}

static bool is_forced_header(const char *option)
{
    return g_str_equal(option, "-include") || g_str_equal(option, "-imacros");
}

/* One that is not in the compiler's folder is sought like any other header. */
static void find_forced_headers(const Reading *reading)
{
    const Command *command = reading->command;
    for (unsigned i = 1; i < command->flags->len; i++) {
        const char *option = command->flags->pdata[i - 1], *name = command->flags->pdata[i];
        if (!is_forced_header(option))
            continue;
        const char *path = absolute_path(name, reading->directory);
        for (unsigned k = 0; *name != '/' && !is_file(path) && k < command->include_dirs->len; k++)
            if (is_file(absolute_path(name, command->include_dirs->pdata[k])))
                path = absolute_path(name, command->include_dirs->pdata[k]);
        command->flags->pdata[i] = (void *)path;
    }
}

static void add_preprocessor_words(const Reading *reading, const char *list)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    /* Here these two name the file of dependencies. */
    for (char **word = words; *word; word++)
        if (g_str_equal(*word, "-MD") || g_str_equal(*word, "-MMD"))
            word += word[1] != NULL;
        else
            g_ptr_array_add(reading->late_words, g_strdup(*word));
}

static void take_option(const Reading *reading, const char *option, const char *value)
{
    Command *command = reading->command;
    if (g_str_equal(option, "-I")) {
        add_unique(command->include_dirs, absolute_path(value, reading->directory));
    } else if (is_forced_header(option)) {
        add_path_option(reading, option, g_intern_string(value));
        if (!command->common_dirs)
            command->common_dirs = command->include_dirs->len;
    } else if (g_str_has_prefix(option, "-i")) {
        add_path_option(reading, option, absolute_path(value, reading->directory));
        add_unique(reading->late_dirs, absolute_path(value, reading->directory));
    } else if (g_str_equal(option, "-o")) {
        command->object = g_intern_string(value + (g_str_has_prefix(value, "./") ? 2 : 0));
    } else if (g_str_equal(option, "-Wp,") || (!*option && g_str_has_prefix(value, "-Wp,"))) {
        add_preprocessor_words(reading, *option ? value : value + strlen("-Wp,"));
    } else {
        g_autofree char *joined = *option ? g_strconcat(option, value, NULL) : NULL;
        const char *flag = parser_flag(reading->build, joined ? joined : value);
        if (*flag)
            g_ptr_array_add(command->flags, (void *)flag);
    }
}

static bool take_words(Reading *reading, char *const *words, GError **error);

static bool take_response_file(Reading *reading, const char *name, GError **error)
{
    const char *path = absolute_path(name, reading->directory);
    add_unique(reading->build->response_files, path);
    if (++reading->response_files > MAX_RESPONSE_FILES)
        return fail(error, "@%s leads to too many other files of flags", name);
    g_autofree char *text = read_text(path, error);
    g_auto(GStrv) words = NULL;
    return text && (!*g_strstrip(text) || (g_shell_parse_argv(text, NULL, &words, error) &&
                                           take_words(reading, words, error)));
}

static bool take_words(Reading *reading, char *const *words, GError **error)
{
    for (char *const *word = words; *word; word++) {
        const char *value = NULL;
        if (**word == '-') {
            const char *option = split_option(&word, &value);
            take_option(reading, option, value);
        } else if (**word == '@' && !take_response_file(reading, *word + 1, error)) {
            return false;
        } else if (**word != '@' && g_str_has_suffix(*word, ".c")) {
            reading->command->source = absolute_path(*word, reading->directory);
        }
    }
    return true;
}

Command *command_new(void)
{
    Command *command = g_new(Command, 1);
    *command =
        (Command){.object = "", .flags = g_ptr_array_new(), .include_dirs = g_ptr_array_new()};
    return command;
}

Command *command_parse(Build *build, const char *directory, char *const *arguments, GError **error)
{
    Command *command = command_new();
    g_autoptr(GPtrArray) late_words = g_ptr_array_new_null_terminated(1, g_free, true),
                         late_dirs = g_ptr_array_new();
    Reading reading = {build, directory, command, late_words, late_dirs, 0};
    unsigned unknown = build->unknown_flags->len;
    bool is_read = take_words(&reading, arguments, error);
    g_auto(GStrv) late = g_strdupv((char **)late_words->pdata);
    if (!is_read || !take_words(&reading, late, error) || !command->source) {
        g_ptr_array_set_size(build->unknown_flags, (int)unknown);
        command_free(command);
        return NULL;
    }
    if (!command->common_dirs)
        command->common_dirs = command->include_dirs->len;
    EACH (const char, folder, late_dirs)
        add_unique(command->include_dirs, folder);
    find_forced_headers(&reading);
    return command;
}

int compare_words(const GPtrArray *left, const GPtrArray *right)
{
    int order = 0;
    for (unsigned i = 0; !order && i < MIN(left->len, right->len); i++)
        order = strcmp(left->pdata[i], right->pdata[i]);
    return order ? order : (int)left->len - (int)right->len;
}

int compare_commands(const void *a, const void *b)
{
    const Command *left = *(Command *const *)a, *right = *(Command *const *)b;
    int order = strcmp(left->source, right->source);
    order = order ? order : compare_words(left->flags, right->flags);
    order = order ? order : compare_words(left->include_dirs, right->include_dirs);
    return order ? order : strcmp(left->object, right->object);
}

bool command_is_for_module(const Command *command)
{
    return g_ptr_array_find(command->flags, g_intern_static_string("-DMODULE"), NULL);
}

bool commands_search_alike(const Command *a, const Command *b)
{
    return a->common_dirs == b->common_dirs &&
           (!a->common_dirs ||
            memcmp((void *)a->include_dirs->pdata, (void *)b->include_dirs->pdata,
                   a->common_dirs * sizeof(char *)) == 0);
}

void command_free(void *pointer)
{
    Command *command = pointer;
    g_ptr_array_unref(command->flags);
    g_ptr_array_unref(command->include_dirs);
    g_free(command);
}
