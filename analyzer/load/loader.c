#include "load/loader.h"

#include "load/inputs.h"

struct Loader {
    const Build *build;
    Index *index;
    Parser *parser;
    GHashTable *wanted, *loaded;  /* Command */
    GHashTable *prelude_headers;  /* all of whose functions are lowered, unless their arm is off */
    GHashTable *header_functions; /* the names of those that are lowered */
};

static void want_source(Loader *loader, const Source *source)
{
    EACH (Command, command, source->commands)
        if (!g_hash_table_contains(loader->loaded, command))
            g_hash_table_add(loader->wanted, command);
}

Loader *loader_new(const Build *build, Cache *cache, Index *index, const ParserOptions *options)
{
    Loader *loader = g_new(Loader, 1);

    *loader = (Loader){build,
                       index,
                       parser_new(build, index, cache, options),
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    EACH (const Source, source, index_sources(index))
        if (source->summary->selected)
            want_source(loader, source);
    return loader;
}

void loader_free(Loader *loader)
{
    g_hash_table_unref(loader->wanted);
    g_hash_table_unref(loader->loaded);
    g_hash_table_unref(loader->prelude_headers);
    g_hash_table_unref(loader->header_functions);
    parser_free(loader->parser);

    g_free(loader);
}

Index *loader_index(const Loader *loader)
{
    return loader->index;
}

GHashTable *loader_inputs(const Loader *loader)
{
    return parser_inputs(loader->parser);
}

void loader_want_definition(Loader *loader, const char *function)
{
    const GArray *mentions = index_mentions(loader->index, function);
    for (unsigned i = 0; i < mentions->len; i++)
        if (g_array_index(mentions, Mention, i).role == WORD_FUNCTION)
            want_source(loader, g_array_index(mentions, Mention, i).source);
}

static bool is_loaded(const Loader *loader, const Source *source)
{
    EACH (const Command, command, source->commands)
        if (!g_hash_table_contains(loader->loaded, command) &&
            !g_hash_table_contains(loader->wanted, command))
            return false;
    return true;
}

/* Stops early once it has more than `limit` files that are not loaded, or, with `any`, one file. */
static GPtrArray *find_users(Loader *loader, const char *name, WordRole role, unsigned limit,
                             bool any)
{
    GPtrArray *users = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (void *)g_intern_string(name));
    EACH (const char, word, names) {
        const GArray *mentions = index_mentions(loader->index, word);
        for (unsigned i = 0; i < mentions->len; i++) {
            const Mention *mention = &g_array_index(mentions, Mention, i);
            if (mention->role != (word == names->pdata[0] ? role : WORD_USE))
                continue;
            if (!mention->source->is_header) {
                if (any ? mention->function != NULL : !is_loaded(loader, mention->source))
                    add_unique(users, mention->source);
            } else if (mention->macro) {
                add_unique(names, mention->macro);
            } else if (mention->function && (any || !g_hash_table_contains(loader->header_functions,
                                                                           mention->function))) {
                add_unique(names, mention->function);
            }
        }
        if (users->len > limit)
            break;
    }
    return users;
}

/* A name that no file spells was pasted together by a macro, from a prefix and one that is. */
static const char *spelled_part(Loader *loader, const char *name)
{
    for (const char *part = name; part; part = strchr(part + 1, '_'))
        if (index_mentions(loader->index, part + (part != name))->len)
            return part + (part != name);
    return name;
}

static void want_sources(Loader *loader, const GPtrArray *sources)
{
    EACH (const Source, source, sources)
        want_source(loader, source);
}

static bool want_within(Loader *loader, const GPtrArray *sources, Budget budget)
{
    bool is_affordable = !over_budget(budget, sources->len);
    if (is_affordable)
        want_sources(loader, sources);
    return is_affordable;
}

bool loader_want_users(Loader *loader, const char *name, Budget budget)
{
    g_autoptr(GPtrArray) users =
        find_users(loader, spelled_part(loader, name), WORD_USE, BUDGETS[budget].limit, false);
    return want_within(loader, users, budget);
}

bool loader_want_member_users(Loader *loader, const char *member, const char *record, Budget budget)
{
    unsigned limit = BUDGETS[budget].limit;
    g_autoptr(GPtrArray) users = find_users(loader, member, WORD_MEMBER, limit, false);
    g_autoptr(GPtrArray) more = record && users->len <= limit
                                    ? find_users(loader, record, WORD_USE, limit, false)
                                    : g_ptr_array_new();
    EACH (const Source, source, more)
        add_unique(users, source);
    return want_within(loader, users, budget);
}

void loader_want_all_users(Loader *loader, const char *name)
{
    g_autoptr(GPtrArray) users = find_users(loader, name, WORD_USE, UINT_MAX, false);
    want_sources(loader, users);
}

void loader_want_users_of_both(Loader *loader, const char *name, const GPtrArray *others)
{
    const GArray *mentions = index_mentions(loader->index, name);
    for (unsigned i = 0; i < mentions->len; i++) {
        const Source *source = g_array_index(mentions, Mention, i).source;
        if (source->is_header || is_loaded(loader, source))
            continue;
        add_path(loader_inputs(loader), source->path);
        EACH (const char, other, others)
            if (source_may_mention(source, other))
                want_source(loader, source);
    }
}

void loader_want_a_user(Loader *loader, const char *name)
{
    g_autoptr(GPtrArray) users = find_users(loader, name, WORD_USE, 0, true);
    /* A user that is loaded and did not bring the function in has it in an arm that is off. */
    EACH (const Source, source, users) {
        bool pending = source->commands->len &&
                       g_hash_table_contains(loader->wanted, source->commands->pdata[0]);
        if (pending)
            return;
    }
    EACH (const Source, source, users) {
        if (!is_loaded(loader, source)) {
            want_source(loader, source);
            return;
        }
    }
}

void loader_want_header_functions(Loader *loader)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Source, source, index_sources(loader->index))
        if (source->is_header && source->summary->selected &&
            !g_hash_table_contains(loader->prelude_headers, source->path))
            index_selected_functions(loader->index, source, names);
    EACH (const char, name, names)
        if (!g_hash_table_contains(loader->header_functions, name))
            loader_want_all_users(loader, name);
}

static GPtrArray *note_header_functions(Loader *loader, GPtrArray *results)
{
    EACH (const Parsed, parsed, results) {
        const IrUnit *ir = parsed->ir;
        for (uint32_t i = 0; ir && parsed->is_prelude && i < ir->inputs_count; i++)
            g_hash_table_add(loader->prelude_headers, (void *)ir_string(ir, ir->inputs[i]));
        for (uint32_t i = 0; ir && i < ir->bodies_count; i++)
            if (ir->bodies[i].flags & IR_IN_HEADER)
                g_hash_table_add(loader->header_functions,
                                 (void *)ir_string(ir, ir->symbols[ir->bodies[i].symbol].name));
    }
    return results;
}

static GPtrArray *wanted_commands(const Loader *loader)
{
    GPtrArray *commands = g_ptr_array_new();
    EACH (Command, command, loader->build->commands)
        if (g_hash_table_contains(loader->wanted, command))
            g_ptr_array_add(commands, command);
    return commands;
}

GPtrArray *loader_run(Loader *loader)
{
    g_autoptr(GPtrArray) commands = wanted_commands(loader);
    g_hash_table_remove_all(loader->wanted);
    EACH (Command, command, commands)
        g_hash_table_add(loader->loaded, command);
    GPtrArray *results = g_ptr_array_new();
    parser_run(loader->parser, commands, results);
    return note_header_functions(loader, results);
}

GPtrArray *loader_run_text(Loader *loader, const char *text)
{
    GPtrArray *results = g_ptr_array_new();
    g_autoptr(GPtrArray) commands = wanted_commands(loader);
    parser_expect(loader->parser, commands);
    parser_run_text(loader->parser, text, results);
    return note_header_functions(loader, results);
}
