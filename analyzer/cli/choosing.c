/*
 * Chooses configurations for the pieces that have to do with page tables. Each shipped one in turn
 * is changed so that it builds as many of the remaining pieces as it can, and then the series is
 * reviewed in it. What that did not analyse remains.
 */
#include "cli/reviews.h"

#include "base/progress.h"
#include "config/conditions.h"
#include "config/declarative.h"
#include "config/kconfig_text.h"
#include "config/search.h"

enum { MOST_CONFIGURATIONS = 12, MOST_PROPOSALS = 4, CHANGES_IN_NAME = 3 };

/* The choosing from one shipped configuration. */
typedef struct {
    Reviews *reviews;
    Options options; /* with the architecture */
    Session session; /* only configures */
    Kconfig *kconfig;
    GPtrArray *new_options;
    GHashTable *used; /* the files of the configurations so far */
    const Configuration *shipped;
    GPtrArray *pending; /* Piece */
} Chooser;

typedef struct {
    GPtrArray *pieces, *conditions;
    const char *name, *changes, *file;
} Proposal;

static void add_options(GPtrArray *names, const Tree *tree, const char *file)
{
    g_autofree char *text = tree_read(tree, file);
    g_autoptr(GArray) statements = read_statements(text ? text : "");
    for (unsigned i = 0; i < statements->len; i++) {
        const Statement *statement = &g_array_index(statements, Statement, i);
        if (statement_is(statement, "config") || statement_is(statement, "menuconfig"))
            g_ptr_array_add(names, (void *)g_intern_string(statement->rest));
    }
}

static GPtrArray *find_new_options(const Reviews *reviews)
{
    GPtrArray *added = g_ptr_array_new();
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    const Series *series = reviews->series;
    EACH (const char, file, reviews->touched) {
        if (is_kconfig(file)) {
            add_options(old, series_tree(series, series->base), file);
            add_options(added, series_last_tree(series), file);
        }
    }
    EACH (const char, name, old)
        g_ptr_array_remove(added, (void *)name);
    return added;
}

static bool may_be_for(const Piece *piece, const char *arch)
{
    const char *own = arch_of_file(piece->where.file);
    return piece->concerns_entries && (!own || g_str_equal(own, arch));
}

static bool find_pending(Chooser *chooser, GError **error)
{
    g_autoptr(Pattern) also_for = any_pattern(chooser->shipped->also_for, "", "", error);
    g_ptr_array_set_size(chooser->pending, 0);
    EACH (Piece, piece, chooser->reviews->pieces)
        if (also_for && may_be_for(piece, chooser->options.arch) &&
            (piece->state < PIECE_UNPARSED || pattern_occurs(also_for, piece->diff->str)))
            g_ptr_array_add(chooser->pending, piece);
    return also_for != NULL;
}

/* As the series leaves Kconfig. If it breaks that, the review will say so. */
static char *complete(Chooser *chooser, GError **error)
{
    Reviews *reviews = chooser->reviews;
    const GPtrArray *patches = reviews->series->patches;
    reviews->policy.arch = chooser->session.model->kbuild_arch;
    g_autoptr(GHashTable) files =
        find_build_files(reviews->series, &reviews->policy,
                         ((const Patch *)patches->pdata[patches->len - 1])->tree, false);
    BuildRequest request = chooser->session.request;
    request.replaced = files;
    request.distrusts_replaced = !reviews->trusts_build;
    char *text = files ? complete_configuration(&request, chooser->session.cache, NULL) : NULL;
    return text ? text
                : complete_configuration(&chooser->session.request, chooser->session.cache, error);
}

static void take_pieces(const Chooser *chooser, Search *search, Proposal *proposal)
{
    EACH (Piece, piece, chooser->pending) {
        const char *condition =
            piece_condition(chooser->reviews, piece, chooser->shipped->variables);
        if (!g_ptr_array_find(proposal->conditions, condition, NULL) &&
            !search_take(search, condition))
            continue;
        add_unique(proposal->conditions, condition);
        g_ptr_array_add(proposal->pieces, piece);
        g_hash_table_add(chooser->reviews->tried, piece);
    }
}

/* The new options are on, unless only code for their absence remains. */
static void take_conditions(const Chooser *chooser, Search *search, Proposal *proposal)
{
    g_ptr_array_set_size(proposal->pieces, 0);
    g_ptr_array_set_size(proposal->conditions, 0);
    search_restart(search);
    EACH (const char, name, chooser->new_options)
        search_take(search, intern_printf("CONFIG_%s", name));
    take_pieces(chooser, search, proposal);
    if (proposal->pieces->len)
        return;
    search_restart(search);
    take_pieces(chooser, search, proposal);
}

/* Without a change it is the shipped one, which the cache is likely to have. */
static bool write_proposal(Chooser *chooser, Search *search, const char *start, Proposal *proposal,
                           GError **error)
{
    g_autoptr(GArray) choices = search_propose(search);
    g_autoptr(GString) text = g_string_new(start);
    proposal->name = g_intern_string(chooser->shipped->named.name);
    proposal->changes = "";
    unsigned count = 0;
    for (unsigned i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        set_option(text, choice->name, choice->is_on ? "y" : "n");
        if (!choice->is_change)
            continue;
        proposal->changes =
            join_text(proposal->changes, " ",
                      intern_printf("%s=%c", choice->name, choice->is_on ? 'y' : 'n'));
        if (++count <= CHANGES_IN_NAME)
            proposal->name = join_text(proposal->name, choice->is_on ? "+" : "-", choice->name);
    }
    if (count > CHANGES_IN_NAME)
        proposal->name = intern_printf("%s+%u", proposal->name, count - CHANGES_IN_NAME);
    bool done = count ? use_config_text(&chooser->session, proposal->name, text->str, error)
                      : use_shipped(&chooser->session, chooser->shipped, error);
    proposal->file = chooser->session.request.config;
    return done;
}

static bool is_confirmed(const Proposal *proposal, Settings *outcome)
{
    EACH (const char, condition, proposal->conditions)
        if (is_ruled_out(outcome, condition))
            return false;
    return true;
}

static bool propose(Chooser *chooser, Search *search, const char *start, Proposal *proposal,
                    GError **error)
{
    for (unsigned attempt = 1;; attempt++) {
        take_conditions(chooser, search, proposal);
        if (!proposal->pieces->len)
            return true;
        g_autofree char *text = write_proposal(chooser, search, start, proposal, error)
                                    ? complete(chooser, error)
                                    : NULL;
        if (!text)
            return false;
        g_autoptr(Settings) outcome = settings_read(text);
        if (is_confirmed(proposal, outcome) || attempt == MOST_PROPOSALS ||
            !search_learn(search, outcome))
            return true;
    }
}

/* It names a piece that the shipped one lacks, if there is one. */
static void note_choice(const Chooser *chooser, Settings *start, const Proposal *proposal)
{
    const Piece *example = NULL;
    unsigned lines = 0;
    EACH (const Piece, piece, proposal->pieces) {
        lines += piece->lines;
        if (!example && is_ruled_out(start, piece_condition(chooser->reviews, piece,
                                                            chooser->shipped->variables)))
            example = piece;
    }
    const char *with = *proposal->changes ? intern_printf(" with %s", proposal->changes) : "";
    example = example ? example : proposal->pieces->pdata[0];
    add_note(chooser->reviews->choices, example->where,
             intern_printf(
                 "chose the configuration %s%s, for %s", chooser->shipped->named.name, with,
                 lines > 1 ? intern_printf("this and %s", counted(lines - 1, "more changed line"))
                           : "this change"));
}

static bool review_proposal(Chooser *chooser, const Proposal *proposal, GError **error)
{
    Reviews *reviews = chooser->reviews;
    if (reviews->only_lists) {
        EACH (Piece, piece, proposal->pieces)
            piece->state = PIECE_ANALYSED;
        return true;
    }
    g_auto(Session) session = {0};
    if (!session_begin(&session, &chooser->options, reviews->tree, error))
        return false;
    session.request.config = proposal->file;
    session.request.config_name = proposal->name;
    return session_open_build(&session, error) && review_in(reviews, &session, error);
}

static void drop_settled(GPtrArray *pending, const Proposal *proposal, GHashTable *were_open)
{
    for (unsigned i = pending->len; i-- > 0;) {
        const Piece *piece = pending->pdata[i];
        if (g_ptr_array_find(proposal->pieces, piece, NULL) ||
            (piece->state >= PIECE_UNPARSED && g_hash_table_contains(were_open, piece)))
            g_ptr_array_remove_index(pending, i);
    }
}

static bool cover_pending(Chooser *chooser, GError **error)
{
    progress("pteflow: choosing configurations");
    Reviews *reviews = chooser->reviews;
    g_autofree char *text =
        use_shipped(&chooser->session, chooser->shipped, error) ? complete(chooser, error) : NULL;
    if (!text)
        return false;
    if (!chooser->kconfig)
        chooser->kconfig =
            kconfig_read(series_last_tree(reviews->series), chooser->session.model->kbuild_arch);
    g_autoptr(Settings) start = settings_read(text);
    g_autoptr(Search) search = search_new(chooser->kconfig, start, chooser->shipped->fixed);
    g_autoptr(GPtrArray) pieces = g_ptr_array_new(), conditions = g_ptr_array_new();
    g_autoptr(GHashTable) were_open = g_hash_table_new(NULL, NULL);
    EACH (Piece, piece, chooser->pending)
        if (piece->state < PIECE_UNPARSED)
            g_hash_table_add(were_open, piece);
    Proposal proposal = {.pieces = pieces, .conditions = conditions};
    while (propose(chooser, search, text, &proposal, error)) {
        if (!pieces->len)
            return true;
        if (reviews->choices->len == MOST_CONFIGURATIONS)
            return fail(error, "the series needs more than %d configurations", MOST_CONFIGURATIONS);
        if (g_hash_table_add(chooser->used, (void *)proposal.file)) {
            if (!review_proposal(chooser, &proposal, error))
                return false;
            note_choice(chooser, start, &proposal);
        }
        drop_settled(chooser->pending, &proposal, were_open);
    }
    return false;
}

static void chooser_clear(Chooser *chooser)
{
    session_close(&chooser->session);
    g_clear_pointer(&chooser->kconfig, kconfig_free);
    g_ptr_array_unref(chooser->new_options);
    g_ptr_array_unref(chooser->pending);
    g_hash_table_unref(chooser->used);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chooser, chooser_clear)

/* A missing compiler for one architecture does not end the review in the others. */
static bool choose_for_arch(Reviews *reviews, const char *arch, GError **error)
{
    g_auto(Chooser) chooser = {.reviews = reviews,
                               .options = *reviews->options,
                               .new_options = find_new_options(reviews),
                               .used = g_hash_table_new(NULL, NULL),
                               .pending = g_ptr_array_new()};
    chooser.options.arch = (char *)arch;
    /* Else a .config in the tree would decide the architecture. */
    chooser.options.config = "defconfig";
    if (!session_begin(&chooser.session, &chooser.options, reviews->tree, error))
        return false;
    g_assert(chooser.session.model);
    EACH (const Configuration, shipped, chooser.session.model->configurations) {
        chooser.shipped = shipped;
        if (!find_pending(&chooser, error))
            return false;
        g_autoptr(GError) trouble = NULL;
        if (!chooser.pending->len || !has_shipped(&chooser.session, shipped) ||
            cover_pending(&chooser, &trouble))
            continue;
        EACH (Piece, piece, chooser.pending)
            g_hash_table_insert(
                reviews->troubles, piece,
                (void *)intern_printf("%s: %s", shipped->named.name, trouble->message));
    }
    return true;
}

bool review_in_chosen(Reviews *reviews, GError **error)
{
    reviews->has_chosen = true;
    EACH (const char, arch, reviews->topic.arches) {
        bool is_wanted = false;
        /* Only the first may be wanted for what another configuration has analysed. */
        EACH (const Piece, piece, reviews->pieces)
            is_wanted |= may_be_for(piece, arch) &&
                         (piece->state < PIECE_UNPARSED || arch == reviews->topic.arches->pdata[0]);
        if (is_wanted && !choose_for_arch(reviews, arch, error))
            return false;
    }
    return true;
}
