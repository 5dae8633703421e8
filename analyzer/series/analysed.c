/*
 * Whether a configuration analyses a piece. What the parser saw comes first. Else a piece is off if
 * the options rule it out, or if its arm has statements of which the parser saw none.
 */
#include "series/step.h"

#include "config/conditions.h"

static bool is_file_built(const Step *step, const char *file)
{
    if (g_hash_table_contains(step->after->compiled, file))
        return true;
    if (g_str_has_suffix(file, ".c"))
        return series_compiles(step->series, file);
    if (arch_of_file(file) && !g_str_equal(arch_of_file(file), step->reviewer->policy->arch))
        return false;
    g_autoptr(GPtrArray) no_variables = g_ptr_array_new();
    return !is_ruled_out(step->series->settings, file_condition(step->tree, file, no_variables));
}

static bool has_failure_in(const GArray *failures, const char *file)
{
    for (unsigned i = 0; i < failures->len; i++)
        if (g_array_index(failures, Note, i).where.file == file)
            return true;
    return false;
}

/* A file that was not parsed would have been, had it been built with these words in it. */
static bool has_unseen_statements(const Step *step, const Piece *piece)
{
    return piece->arm_names_flags ||
           (piece->arm_acts && g_hash_table_contains(step->after->compiled, piece->where.file));
}

static PieceState by_options(const Step *step, const Piece *piece, bool is_seen)
{
    Settings *settings = step->series->settings;
    if (!is_file_built(step, piece->where.file))
        return PIECE_FILE_OFF;
    if (!is_seen && is_ruled_out(settings, piece->arms))
        return PIECE_CODE_OFF;
    if (is_ruled_out(settings, piece->branch))
        return PIECE_DEAD;
    return step->after->is_empty || has_failure_in(step->after->failures, piece->where.file) ||
                   has_failure_in(step->after->accepted_failures, piece->where.file)
               ? PIECE_UNPARSED
               : PIECE_ANALYSED;
}

static PieceState after_own_patch(const Step *step, const Piece *piece)
{
    bool is_seen =
        compiled_within(step->after->compiled, piece->where.file, piece->arm_first, piece->arm_end);
    PieceState state = by_options(step, piece, is_seen);
    if (state != PIECE_ANALYSED || is_seen || !step->reviewer->sees_code ||
        !has_unseen_statements(step, piece))
        return state;
    return step->after->failures->len > step->before->failures->len ? PIECE_UNPARSED
                                                                    : PIECE_CODE_OFF;
}

void note_analysed_pieces(const Step *step, bool is_last)
{
    EACH (Piece, piece, step->reviewer->pieces) {
        if (piece->patch == step->patch) {
            PieceState state = after_own_patch(step, piece);
            piece->state = MAX(piece->state, state);
            /* A series often adds its code first, and the option or the object at the end. */
            if (by_options(step, piece, false) < PIECE_UNPARSED)
                g_hash_table_add(step->waiting, piece);
        } else if (is_last && g_hash_table_contains(step->waiting, piece)) {
            PieceState state = by_options(step, piece, false);
            piece->state = MAX(piece->state, state);
        }
    }
}
