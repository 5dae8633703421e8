#include "series/pieces.h"

#include "base/comments.h"
#include "config/conditions.h"
#include "config/declarative.h"
#include "results/diff.h"
#include "series/outline.h"

typedef struct {
    const Topic *topic;
    Piece model; /* what the pieces of the file have in common */
    const Outline *outline;
    const char *code;
    const GPtrArray *conditionals;
    GHashTable *related; /* the functions and macros that name something of the topic */
    bool is_all_related;
    GPtrArray *pieces;
    const Conditional *arm; /* of the latest piece */
    unsigned first_piece;
} Cutting;

static void piece_free(void *piece)
{
    g_string_free(((Piece *)piece)->diff, true);
    g_free(piece);
}

bool is_foreign(const Topic *topic, const char *file)
{
    const char *arch = arch_of_file(file);
    return arch && !g_ptr_array_find(topic->arches, arch, NULL);
}

static const char *code_of(const Cutting *cutting, const SourceLine *line)
{
    return cutting->code + (line->text - cutting->outline->text);
}

static bool line_has(Pattern *pattern, const char *line)
{
    return pattern_next(pattern, line, strcspn(line, "\n"), &(Match){0});
}

static void find_related(Cutting *cutting)
{
    const char *file = cutting->model.where.file;
    bool any = false;
    for (unsigned number = 1; number < cutting->outline->lines->len; number++) {
        const SourceLine *line = outline_line(cutting->outline, number);
        if (!line->has_words || !line_has(cutting->topic->related, code_of(cutting, line)))
            continue;
        any = true;
        if (line->function || line->macro)
            g_hash_table_add(cutting->related,
                             (void *)(line->macro ? line->macro : line->function));
    }
    /* An architecture's own code decides about its entries in many ways. */
    cutting->is_all_related =
        pattern_occurs(cutting->topic->paths, file) || (any && arch_of_file(file));
}

static void describe_arm(const Cutting *cutting, Piece *piece)
{
    const Conditional *arm = cutting->arm;
    piece->arms = nested_condition(cutting->code, arm);
    piece->arm_first = arm ? arm->line.first : 1;
    piece->arm_end = MIN(arm ? arm->arm_end : UINT_MAX, cutting->outline->lines->len);
    for (unsigned number = piece->arm_first; number <= piece->arm_end; number++) {
        const SourceLine *line = outline_line(cutting->outline, number);
        if (line->function && line->text[strcspn(line->text, "(=\n")] > '\n' &&
            arm_around(cutting->conditionals, number) == arm) {
            piece->arm_acts = true;
            piece->arm_names_flags |= line->has_vocabulary;
        }
    }
}

/* A changed #if counts as a line of the arm that it opens. */
static Piece *piece_at(Cutting *cutting, unsigned number, bool is_added)
{
    const SourceLine *line = outline_line(cutting->outline, number);
    const Conditional *arm = arm_around(cutting->conditionals, number + is_added);
    const char *branch =
        line->function ? branch_condition(cutting->code, code_of(cutting, line)) : "1";
    GPtrArray *pieces = cutting->pieces;
    Piece *last = pieces->len > cutting->first_piece ? pieces->pdata[pieces->len - 1] : NULL;
    if (last && arm == cutting->arm && last->where.function == line->function &&
        g_str_equal(last->branch, branch))
        return last;
    Piece piece = last && arm == cutting->arm ? *last : cutting->model;
    if (!last || arm != cutting->arm) {
        cutting->arm = arm;
        describe_arm(cutting, &piece);
    }
    piece.where = (Where){piece.where.file, line->function, number, 1};
    piece.branch = branch;
    piece.lines = piece.removed = 0;
    piece.concerns_entries = piece.stores = false;
    piece.diff = g_string_new(NULL);
    g_ptr_array_add(pieces, g_memdup2(&piece, sizeof piece));
    return pieces->pdata[pieces->len - 1];
}

static bool is_code(const Cutting *cutting, const DiffLine *changed)
{
    if (changed->kind == DIFF_ADDED)
        return outline_line(cutting->outline, changed->new_line)->has_words &&
               !text_matches("\\A\\+\\s*#\\s*endif", changed->text);
    return changed->kind == DIFF_REMOVED &&
           text_matches("\\A-\\s*(?:[\\w#(!~&|]|\\*[\\w(])", changed->text);
}

static void take_line(Cutting *cutting, const DiffLine *changed)
{
    bool is_added = changed->kind == DIFF_ADDED;
    const SourceLine *line = outline_line(cutting->outline, changed->new_line);
    const char *text = is_added ? code_of(cutting, line) : changed->text + 1;
    Piece *piece = piece_at(cutting, MAX(changed->new_line, 1), is_added);
    if (is_added && piece->removed) {
        piece->removed--;
    } else {
        piece->lines++;
        piece->removed += !is_added;
    }
    g_string_append_printf(piece->diff, "%s\n", changed->text);
    piece->stores |= is_added && line->function && line_has(cutting->topic->stores, text);
    piece->concerns_entries |=
        cutting->is_all_related || piece->stores || line_has(cutting->topic->related, text) ||
        g_hash_table_contains(cutting->related, line->macro ? line->macro : line->function);
}

static void cut_file(Cutting cutting, const Tree *tree, const DiffFile *file)
{
    g_autoptr(Outline) outline = outline_read(tree, file->new_path, cutting.topic->parsed);
    if (!outline)
        return;
    g_autofree char *code = without_comments(outline->text);
    g_autoptr(GPtrArray) conditionals = find_conditionals(code);
    g_autoptr(GHashTable) related = g_hash_table_new(NULL, NULL);
    cutting.model.where.file = file->new_path;
    cutting.outline = outline;
    cutting.code = code;
    cutting.conditionals = conditionals;
    cutting.related = related;
    cutting.first_piece = cutting.pieces->len;
    find_related(&cutting);
    for (unsigned i = 0; i < file->lines->len; i++)
        if (is_code(&cutting, diff_line(file, i)))
            take_line(&cutting, diff_line(file, i));
}

/* For a file without changed lines of C: assembly, one that only moves, or one of the build. */
static void add_whole_file(const Cutting *cutting, const BuildPolicy *policy, const DiffFile *file)
{
    const char *path = file->new_path;
    Piece piece = cutting->model;
    piece.is_of_build = path && is_build_file(policy, path);
    if (!piece.is_of_build && !(path && text_matches("\\.[chS]\\z", path)))
        return;
    piece.where.file = path;
    piece.arms = piece.branch = "1";
    piece.diff = g_string_new(NULL);
    bool is_c = !piece.is_of_build && !g_str_has_suffix(path, ".S");
    for (unsigned i = 0; !is_c && i < file->lines->len; i++)
        piece.concerns_entries |= pattern_occurs(cutting->topic->related, diff_line(file, i)->text);
    /* A Kconfig file of an architecture decides what its memory management is. */
    piece.concerns_entries |= !is_c && (pattern_occurs(cutting->topic->paths, path) ||
                                        (arch_of_file(path) && is_kconfig(path) &&
                                         g_str_equal(parent_folder(parent_folder(path)), "arch")));
    g_ptr_array_add(cutting->pieces, g_memdup2(&piece, sizeof piece));
}

GPtrArray *find_pieces(const Series *series, const Topic *topic, const BuildPolicy *policy)
{
    Cutting cutting = {.topic = topic, .pieces = g_ptr_array_new_with_free_func(piece_free)};
    EACH (const Patch, patch, series->patches) {
        g_autoptr(Diff) diff = diff_read(patch->diff);
        cutting.model.patch = patch;
        EACH (const DiffFile, file, diff->files) {
            unsigned known = cutting.pieces->len;
            cut_file(cutting, series_tree(series, patch->tree), file);
            if (cutting.pieces->len == known)
                add_whole_file(&cutting, policy, file);
        }
        cutting.model.patch_index++;
    }
    return cutting.pieces;
}
