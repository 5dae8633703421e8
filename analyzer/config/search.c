#include "config/search.h"

#include "base/pattern.h"

typedef struct {
    const Option *option;
    Truth is_on, is_visible;
} Known;

struct Search {
    const Kconfig *kconfig;
    Settings *start;
    Logic *logic;
    Meaning in_kconfig, in_c;
    GArray *known; /* Known, the nearest to the conditions first */
    unsigned defined;
    GHashTable *truths; /* of an Option, of an Entry's dependencies, or of a macro's name */
    GArray *probes;     /* Truth: what Kconfig asks the tools, and which is not settled yet */
    GArray *needed;
};

static Truth remembered(const Search *search, const void *key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(search->truths, key));
}

static Truth remember(const Search *search, const void *key, Truth truth)
{
    g_hash_table_insert(search->truths, (void *)key, GINT_TO_POINTER(truth));
    return truth;
}

static const Option *declared(const Search *search, const char *name)
{
    const Option *option = name ? g_hash_table_lookup(search->kconfig->options, name) : NULL;
    return option && option->entries ? option : NULL;
}

/* Its rules are added later, since they lead to more options. */
static Truth option_truth(Search *search, const Option *option)
{
    if (!option || remembered(search, option))
        return option ? remembered(search, option) : NEVER;
    Known known = {option, logic_variable(search->logic), NEVER};
    g_array_append_val(search->known, known);
    return remember(search, option, known.is_on);
}

static Truth all_of(Search *search, const Attribute *attribute)
{
    Truth all = ALWAYS;
    for (; attribute; attribute = attribute->next)
        all = logic_and(search->logic, all,
                        read_expression(&search->in_kconfig, attribute->condition));
    return all;
}

static Truth is_available(Search *search, const Entry *entry)
{
    Truth all = ALWAYS;
    for (; entry; entry = entry->outer) {
        if (!remembered(search, entry))
            remember(search, entry, all_of(search, entry->depends));
        all = logic_and(search->logic, all, remembered(search, entry));
    }
    return all;
}

static Truth applies(Search *search, const Attribute *attribute)
{
    Truth available = is_available(search, attribute->entry);
    return logic_and(search->logic, available,
                     read_expression(&search->in_kconfig, attribute->condition));
}

static Truth any_applies(Search *search, const Attribute *attribute)
{
    Truth any = NEVER;
    for (; attribute; attribute = attribute->next)
        any = logic_or(search->logic, any, applies(search, attribute));
    return any;
}

/* For "select" and "imply", which count if the option that has them is on. */
static Truth any_asks(Search *search, const Attribute *attribute)
{
    Truth any = NEVER;
    for (; attribute; attribute = attribute->next) {
        Truth is_on = option_truth(search, attribute->entry->option);
        any = logic_or(search->logic, any,
                       logic_and(search->logic, is_on, applies(search, attribute)));
    }
    return any;
}

static Truth is_visible(Search *search, const Option *option)
{
    Truth any = NEVER;
    for (const Attribute *prompt = option->prompts; prompt; prompt = prompt->next) {
        Truth shown = applies(search, prompt);
        for (const Entry *menu = prompt->entry; menu; menu = menu->outer)
            shown = logic_and(search->logic, shown, all_of(search, menu->visible_if));
        any = logic_or(search->logic, any, shown);
    }
    return any;
}

/* Whether the first default that applies is on, or else stands in the relation to `other`. */
static Truth by_default(Search *search, const Option *option, const char *relation,
                        const char *other)
{
    Logic *logic = search->logic;
    Truth result = NEVER, none_yet = ALWAYS;
    for (const Attribute *each = option->defaults; each; each = each->next) {
        Truth value = ALWAYS, condition = applies(search, each);
        if (relation)
            value = compare_values(each->value, relation, other) ? ALWAYS : NEVER;
        else if (!option->has_value)
            value = read_expression(&search->in_kconfig, each->value);
        result =
            logic_or(logic, result, logic_and(logic, logic_and(logic, none_yet, condition), value));
        none_yet = logic_and(logic, none_yet, -condition);
    }
    return result;
}

static void define_choice(Search *search, const Option *option, Truth is_on, Truth visible)
{
    Truth any = NEVER;
    EACH (const Entry, member, option->choice->members) {
        Truth chosen = option_truth(search, member->option);
        any = logic_or(search->logic, any, chosen);
        if (member->option != option)
            logic_imply(search->logic, is_on, -chosen);
    }
    logic_imply(search->logic, is_on, visible);
    if (!option->choice->is_optional)
        logic_imply(search->logic, visible, any);
}

/* Returns whether it is visible. */
static Truth define(Search *search, const Option *option, Truth is_on)
{
    Logic *logic = search->logic;
    Truth visible = is_visible(search, option);
    if (option->choice && option->prompts && !option->has_value) {
        define_choice(search, option, is_on, visible);
        return visible;
    }
    Truth selected = any_asks(search, option->selectors),
          implied = any_asks(search, option->impliers);
    if (implied != NEVER)
        implied = logic_and(logic, implied, any_applies(search, option->entries));
    Truth unasked = logic_or(logic, implied, by_default(search, option, NULL, NULL));
    logic_imply(logic, option->has_value ? visible : selected, is_on);
    logic_imply(logic, logic_and(logic, -visible, unasked), is_on);
    logic_imply(logic, logic_and(logic, is_on, -visible), logic_or(logic, selected, unasked));
    return option->has_value ? NEVER : visible;
}

static Truth probe_truth(const Meaning *meaning)
{
    Search *search = meaning->context;
    Truth probe = logic_variable(search->logic);
    g_array_append_val(search->probes, probe);
    return probe;
}

static Truth symbol_truth(const Meaning *meaning, const char *name)
{
    name += *name == '"';
    return g_str_equal(name, "y") || g_str_equal(name, "m")
               ? ALWAYS
               : option_truth(meaning->context, declared(meaning->context, name));
}

static bool follows_from_switches(const Option *option)
{
    bool follows = option && option->has_value && option->defaults && !option->prompts;
    for (const Attribute *each = follows ? option->defaults : NULL; each; each = each->next)
        follows &= read_number(each->value, &(int64_t){0});
    return follows;
}

static const char *value_of(const Search *search, const char *word)
{
    const char *value = declared(search, word) ? setting_of(search->start, word) : word;
    return !value || *value != '"' ? value : first_group("\\A\"(.*?)\"?\\z", value);
}

static bool is_switch(const Search *search, const char *name)
{
    return declared(search, name) && !declared(search, name)->has_value;
}

/* Nothing is a module. */
static Truth switch_comparison(const Meaning *meaning, const char *left, const char *relation,
                               const char *right)
{
    if (strchr("<>", *relation))
        return probe_truth(meaning);
    Truth is_on = symbol_truth(meaning, left);
    Truth same = g_str_equal(right + (*right == '"'), "m")
                     ? NEVER
                     : logic_same(meaning->logic, is_on, symbol_truth(meaning, right));
    return *relation == '!' ? -same : same;
}

static Truth symbol_comparison(const Meaning *meaning, const char *left, const char *relation,
                               const char *right)
{
    Search *search = meaning->context;
    const Option *option = declared(search, left);
    if (is_switch(search, option ? left : right))
        return switch_comparison(meaning, left, relation, right);
    const char *own = value_of(search, left), *other = value_of(search, right);
    if (follows_from_switches(option) && other)
        return by_default(search, option, relation, other);
    if (!own || !other)
        return probe_truth(meaning);
    return compare_values(!option && text_matches("\\A[ymn]\\z", other) ? "n" : own, relation,
                          other)
               ? ALWAYS
               : NEVER;
}

static Truth free_truth(const Meaning *meaning)
{
    return logic_variable(meaning->logic);
}

static Truth named_free_truth(const Meaning *meaning, const char *name)
{
    const Search *search = meaning->context;
    return remembered(search, name) ? remembered(search, name)
                                    : remember(search, name, free_truth(meaning));
}

static Truth macro_truth(const Meaning *meaning, const char *macro)
{
    int64_t number = 0;
    if (read_number(macro, &number))
        return number ? ALWAYS : NEVER;
    return option_of_macro(macro)
               ? option_truth(meaning->context, declared(meaning->context, option_of_macro(macro)))
               : named_free_truth(meaning, macro);
}

static Truth macro_comparison(const Meaning *meaning, const char *left, const char *relation,
                              const char *right)
{
    Search *search = meaning->context;
    return declared(search, option_of_macro(left)) && read_number(right, &(int64_t){0}) &&
                   declared(search, option_of_macro(left))->has_value
               ? symbol_comparison(&search->in_kconfig, option_of_macro(left), relation, right)
               : named_free_truth(meaning, intern_printf("%s %s %s", left, relation, right));
}

static Truth as_in(Settings *settings, const Known *known)
{
    return setting_is_on(settings, known->option->name) ? known->is_on : -known->is_on;
}

static GArray *truths_new(void)
{
    return g_array_new(false, false, sizeof(Truth));
}

/* Gives each probe the answer that explains the start, and else yes: most ask for a feature. */
static void settle_probes(Search *search)
{
    g_autoptr(GArray) wishes = g_array_copy(search->probes), none = truths_new();
    for (unsigned i = 0; i < search->known->len; i++)
        g_array_append_val(wishes,
                           (Truth){as_in(search->start, &g_array_index(search->known, Known, i))});
    logic_solve(search->logic, none, wishes);
    for (unsigned i = 0; i < search->probes->len; i++) {
        Truth probe = g_array_index(search->probes, Truth, i);
        logic_imply(search->logic, ALWAYS, logic_holds(search->logic, probe) ? probe : -probe);
    }
    g_array_set_size(search->probes, 0);
}

static void define_known(Search *search)
{
    for (; search->defined < search->known->len; search->defined++) {
        Known known = g_array_index(search->known, Known, search->defined);
        known.is_visible = define(search, known.option, known.is_on);
        g_array_index(search->known, Known, search->defined) = known;
    }
    if (search->probes->len)
        settle_probes(search);
}

Search *search_new(const Kconfig *kconfig, Settings *start, const GPtrArray *fixed)
{
    Search *search = g_new(Search, 1);
    Logic *logic = logic_new();
    *search = (Search){.kconfig = kconfig,
                       .start = start,
                       .logic = logic,
                       .in_kconfig = {logic, symbol_truth, symbol_comparison, probe_truth, search},
                       .in_c = {logic, macro_truth, macro_comparison, free_truth, search},
                       .known = g_array_new(false, false, sizeof(Known)),
                       .truths = g_hash_table_new(NULL, NULL),
                       .probes = truths_new(),
                       .needed = truths_new()};
    EACH (const char, name, fixed) {
        Truth is_on = option_truth(search, declared(search, name));
        if (is_on != NEVER)
            logic_imply(logic, ALWAYS, setting_is_on(start, name) ? is_on : -is_on);
    }
    return search;
}

void search_free(Search *search)
{
    logic_free(search->logic);
    g_array_unref(search->known);
    g_hash_table_unref(search->truths);
    g_array_unref(search->probes);
    g_array_unref(search->needed);
    g_free(search);
}

bool search_take(Search *search, const char *condition)
{
    Truth truth = read_expression(&search->in_c, condition);
    if (truth == NEVER || truth == ALWAYS)
        return truth == ALWAYS;
    define_known(search);
    g_array_append_val(search->needed, truth);
    if (logic_is_possible(search->logic, search->needed))
        return true;
    g_array_set_size(search->needed, search->needed->len - 1);
    return false;
}

void search_restart(Search *search)
{
    g_array_set_size(search->needed, 0);
}

/* To turn an option on loses no code, so that is tried before turning one off. */
static GArray *wishes_to_stay(const Search *search)
{
    GArray *wishes = truths_new();
    for (unsigned is_on = 0; is_on < 2; is_on++)
        for (unsigned i = 0; i < search->known->len; i++) {
            const Known *known = &g_array_index(search->known, Known, i);
            if (known->is_visible != NEVER &&
                setting_is_on(search->start, known->option->name) == is_on)
                g_array_append_val(wishes, (Truth){as_in(search->start, known)});
        }
    return wishes;
}

GArray *search_propose(Search *search)
{
    GArray *choices = g_array_new(false, false, sizeof(Choice));
    define_known(search);
    g_autoptr(GArray) wishes = wishes_to_stay(search);
    if (!logic_solve(search->logic, search->needed, wishes))
        return choices;
    for (unsigned i = 0; i < search->known->len; i++) {
        const Known *known = &g_array_index(search->known, Known, i);
        Choice choice = {g_intern_string(known->option->name),
                         logic_holds(search->logic, known->is_on),
                         !logic_holds(search->logic, as_in(search->start, known))};
        if (logic_holds(search->logic, known->is_visible) &&
            (choice.is_change || !setting_of(search->start, choice.name)))
            g_array_append_val(choices, choice);
    }
    return choices;
}

/* An option that differs mostly does so because of one that it depends on, which comes later. */
bool search_learn(Search *search, Settings *outcome)
{
    for (unsigned i = search->known->len; i-- > 0;) {
        const Known *known = &g_array_index(search->known, Known, i);
        if (!logic_holds(search->logic, as_in(outcome, known)) &&
            as_in(outcome, known) == as_in(search->start, known)) {
            logic_imply(search->logic, ALWAYS, as_in(outcome, known));
            return true;
        }
    }
    return false;
}
