/* What mails are to be applied to: their base-commit, and the patches that they need on it. */
#include "series/input.h"

#include "base/pattern.h"

enum { COMMITS_SEARCHED = 300, NAMES_SHOWN = 5 };

/* Git prints a line "PATCH-ID COMMIT" for each diff. */
static void add_patch_ids(const Work *work, const GString *diffs, GString *ids)
{
    g_autoptr(GString) lines =
        diffs ? git_own(work, WORDS("patch-id", "--stable"), diffs, NULL) : NULL;
    if (lines)
        g_string_append(ids, lines->str);
}

static void add_ids_of_checkout(const Work *work, const char *base, GString *ids)
{
    if (!work->prefix)
        return;
    g_autoptr(GString) commits =
        git_user(work,
                 WORDS("rev-list", "--min-parents=1", "--max-parents=1",
                       intern_printf("--max-count=%d", COMMITS_SEARCHED),
                       base ? intern_printf("%s..HEAD", base) : "HEAD", "--"),
                 NULL);
    g_autoptr(GString) diffs =
        commits ? git_both(work, WORDS("diff-tree", "--stdin", "-p"), commits, NULL) : NULL;
    add_patch_ids(work, diffs, ids);
}

static const char *patch_id_in(const char *line)
{
    return first_group("(?i)patch-id: ([0-9a-f]{40,64})", line);
}

static bool any_patch_id(const GPtrArray *needed)
{
    EACH (const char, line, needed)
        if (patch_id_in(line))
            return true;
    return false;
}

/* b4 names a series by its mail or change-id as well as by the ids of all its patches. */
static void drop_found(GPtrArray *needed, const GString *ids)
{
    bool had_ids = any_patch_id(needed);
    for (unsigned i = needed->len; i--;) {
        const char *id = patch_id_in(needed->pdata[i]);
        if (id && strstr(ids->str, id))
            g_ptr_array_remove_index(needed, i);
    }
    if (had_ids && !any_patch_id(needed))
        g_ptr_array_set_size(needed, 0);
}

/* Those that the input does not bring itself. */
static GPtrArray *find_needed(const Work *work, const GPtrArray *mails)
{
    GPtrArray *needed = g_ptr_array_new();
    EACH (const Mail, mail, mails)
        for (char **line = mail->prerequisites; *line; line++)
            add_unique(needed, g_intern_string(*line));
    if (!any_patch_id(needed))
        return needed;
    g_autoptr(GString) ids = g_string_new(NULL);
    EACH (const Mail, mail, mails)
        add_patch_ids(work, mail->diff, ids);
    drop_found(needed, ids);
    return needed;
}

/* Only a patch-id can be looked for. */
static const char *name_missing(const Work *work, const char *base, GPtrArray *needed)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    if (any_patch_id(needed))
        add_ids_of_checkout(work, base, ids);
    drop_found(needed, ids);
    if (!needed->len)
        return "";
    const char *names = "";
    for (unsigned i = 0; i < MIN(needed->len, NAMES_SHOWN); i++)
        names = join_text(names, ", ", needed->pdata[i]);
    return intern_printf(
        "the series needs other patches first, which %s: %s%s",
        any_patch_id(needed) ? "are not among the tree's last commits" : "the tree may lack", names,
        needed->len > NAMES_SHOWN ? intern_printf(" and %u more", needed->len - NAMES_SHOWN) : "");
}

/* A later patch has a say only if it is numbered, and so of the same series as the first. */
static const char *named_base(const GPtrArray *mails)
{
    bool first = true;
    EACH (const Mail, mail, mails) {
        if (mail->base_commit && !mail->posting && (first || mail->subject.total))
            return mail->base_commit;
        first = first && !mail->diff;
    }
    return NULL;
}

static void use_base(Series *series, const char *commit, const char *named)
{
    series->base_commit = commit;
    /* The sender chose this commit, and could name any that was ever fetched. */
    series->base_is_trusted = succeeded(
        git_user(series->work, WORDS("merge-base", "--is-ancestor", commit, "HEAD"), NULL));
    series_note(series, "applied the series to its base-commit %s%s", named,
                series->base_is_trusted
                    ? ""
                    : "; HEAD does not contain that, so the commands are those of the checkout");
}

static bool needs_more_than_base(const GPtrArray *needed)
{
    EACH (const char, line, needed)
        if (g_str_has_prefix(line, "prerequisite-"))
            return true;
    return false;
}

const char *choose_ground(Series *series, const GPtrArray *mails)
{
    const char *named = named_base(mails), *lacking = "";
    const char *commit = named ? find_commit(series->work, named) : NULL;
    g_autoptr(GPtrArray) needed = find_needed(series->work, mails);
    if (commit && !needs_more_than_base(needed)) {
        use_base(series, commit, named);
    } else if (commit) {
        series_note(series,
                    "other patches must be put on base-commit %s, so the series was applied to "
                    "the tree as it is",
                    named);
    } else if (named) {
        lacking = intern_printf("the tree has no base-commit %s", named);
        series_note(series, "%s, so the series was applied to the tree as it is", lacking);
    }
    const char *missing = name_missing(series->work, commit, needed);
    if (*missing)
        series_note(series, "%s", missing);
    return join_text(missing, "; ", lacking);
}
