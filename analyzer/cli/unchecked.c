/* Says which changed code no configuration has analysed, and whether the review is whole without.
 */
#include "cli/reviews.h"

#include "config/conditions.h"

/* Whether any Kconfig file of the tree has it, also one of an architecture without a model. */
static bool is_declared(const Reviews *reviews, const char *option)
{
    return succeeded(run_program(WORDS("grep", "-rqE", "--include=Kconfig*", "--exclude-dir=.git",
                                       intern_printf("^\\s*(menu)?config\\s+%s\\s*$", option), "--",
                                       series_last_tree(reviews->series)->root),
                                 NULL, NULL));
}

/* As against code that nothing builds, or that the chosen configuration should have. */
static bool is_for_other_arch(const Reviews *reviews, const Piece *piece, const char *condition)
{
    if (arch_of_file(piece->where.file))
        return is_foreign(&reviews->topic, piece->where.file);
    if (g_hash_table_contains(reviews->tried, piece) || is_ruled_out(NULL, condition))
        return false;
    g_auto(GStrv) options = all_groups("(?<!\\|\\| )\\bCONFIG_(\\w+)", condition);
    for (char **option = options; *option; option++)
        if (!is_declared(reviews, *option))
            return false;
    return true;
}

static const char *readable(const char *condition)
{
    g_autofree char *text =
        pattern_replace(own_pattern("\\((\\w+) \\|\\| \\1_MODULE\\)"), condition, "$1");
    return g_intern_string(text);
}

static const char *why_unchecked(const Reviews *reviews, const Piece *piece, bool *is_failure)
{
    const char *what = piece->state == PIECE_FILE_OFF ? "file" : "code";
    const char *trouble = g_hash_table_lookup(reviews->troubles, piece);
    if (!reviews->has_chosen || !piece->concerns_entries)
        return intern_printf("this configuration does not %s this %s, so it was not checked",
                             piece->state == PIECE_DEAD ? "run" : "build", what);
    if (trouble) {
        *is_failure = true;
        return intern_printf("this %s was not checked in %s", what, trouble);
    }
    if (is_foreign(&reviews->topic, piece->where.file))
        return "this architecture is not checked";
    g_autoptr(GPtrArray) no_variables = g_ptr_array_new();
    const char *condition = piece_condition(reviews, piece, no_variables);
    *is_failure = piece->stores && !is_for_other_arch(reviews, piece, condition);
    return intern_printf(
        "no configuration was found that builds this %s, so it was not checked%s", what,
        g_str_equal(condition, "1") ? "" : intern_printf("; it needs %s", readable(condition)));
}

/* One remark does for a file, or for an arm with those within it. */
static bool is_told_by(const Piece *earlier, const Piece *piece)
{
    return earlier && earlier->patch == piece->patch && earlier->where.file == piece->where.file &&
           earlier->state == piece->state && earlier->concerns_entries >= piece->concerns_entries &&
           (piece->state == PIECE_FILE_OFF ||
            (piece->state == PIECE_CODE_OFF && piece->where.line <= earlier->arm_end));
}

typedef struct {
    const Reviews *reviews;
    Results *results;
    const Piece *told, *failed; /* the latest with a remark, and with a failure */
    GPtrArray *troubles;        /* those that were told */
} Account;

static void name_unchecked(Account *account, const Piece *piece)
{
    bool is_failure = false;
    const char *why = why_unchecked(account->reviews, piece, &is_failure);
    if (g_hash_table_contains(account->reviews->troubles, piece) &&
        !add_unique(account->troubles, why))
        return;
    if (is_failure) {
        add_note(account->results->failures, piece->where,
                 intern_printf("patch %u: %s", piece->patch_index + 1, why));
        account->failed = piece;
    }
    if (is_told_by(account->told, piece))
        return;
    account->told = piece;
    PatchResult *patch = account->results->patches->pdata[piece->patch_index];
    add_note(patch->remarks,
             piece->state == PIECE_FILE_OFF ? (Where){.file = piece->where.file} : piece->where,
             why);
}

void account_for_pieces(const Reviews *reviews, Results *results)
{
    g_autoptr(GPtrArray) troubles = g_ptr_array_new();
    Account account = {reviews, results, .troubles = troubles};
    bool is_complete = !results->failures->len;
    EACH (const Piece, piece, reviews->pieces) {
        bool counts = piece->concerns_entries && !is_foreign(&reviews->topic, piece->where.file);
        results->changed_lines += counts ? piece->lines : 0;
        results->analysed_lines += counts && piece->state == PIECE_ANALYSED ? piece->lines : 0;
        const char *trouble = g_hash_table_lookup(reviews->troubles, piece);
        if (trouble && piece->state == PIECE_ANALYSED && add_unique(troubles, trouble))
            add_note(results->limits, piece->where,
                     intern_printf("this was not checked in %s", trouble));
        /* A baseline accepts the failure, and not that new code hides behind it. */
        if (piece->state == PIECE_UNPARSED && counts && is_complete)
            add_note(results->failures, piece->where,
                     intern_printf("patch %u changes a file that cannot be analysed in full",
                                   piece->patch_index + 1));
        if (piece->state < PIECE_UNPARSED && (trouble || !piece->is_of_build) &&
            !is_told_by(account.failed, piece))
            name_unchecked(&account, piece);
    }
}
