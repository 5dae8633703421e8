/* Applies mails to an index that holds only the files which they name. */
#include "series/input.h"

#include "base/pattern.h"

#include <stdlib.h>
#include <sys/stat.h>

static GString *git_apply(const Work *work, const Mail *mail, bool backwards,
                          const char *const *options, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "apply", "--whitespace=nowarn",
                            mail->reversed != backwards ? "--reverse" : "--no-reverse", mail->strip,
                            NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return git_own(work, (const char *const *)words, mail->diff, error);
}

static bool blame_mail(const GPtrArray *mails, const Mail *mail, const char *problem,
                       GError **error)
{
    unsigned index = 0;
    g_ptr_array_find((GPtrArray *)mails, mail, &index);
    g_prefix_error(error, "patch %u/%u (%s) %s: ", index + 1, mails->len, mail->origin.subject,
                   problem);
    return false;
}

/* Notes are shown only with a report, so the error itself must hold the likely cause. */
static bool add_causes(const char *causes, GError **error)
{
    g_autoptr(GError) problem = error ? g_steal_pointer(error) : NULL;
    return problem && fail(error, "%s", join_text(problem->message, "; ", causes));
}

static bool has_two_names(const Mail *mail)
{
    return strstr(mail->diff->str, "\nrename ") || strstr(mail->diff->str, "\ncopy ");
}

/* Git lists one name for each file, so a rename's old one shows only backwards. */
static bool list_paths(const Series *series, const Mail *mail, bool backwards, GHashTable *paths,
                       GError **error)
{
    if (mail->runs_into)
        return fail(error, "it runs on into \"%s\" without a \"From \" line between them",
                    mail->runs_into);
    g_autoptr(GString) list =
        git_apply(series->work, mail, backwards, WORDS("--numstat", "-z"), error);
    if (!list && error && strstr((*error)->message, "corrupt patch"))
        return add_causes("it was cut short, or a mail program wrapped or respaced its lines",
                          error);
    if (!list)
        return false;
    size_t lines = 0;
    for (const char *at = list->str; at < list->str + list->len; at += strlen(at) + 1) {
        g_auto(GStrv) fields = g_strsplit(at, "\t", 3);
        const char *path = g_intern_string(fields[2]);
        if (text_matches("(?i-m)^/|(^|/)\\.(\\.|git)?(/|$)", path))
            return fail(error, "the path %s leads out of the tree's files", path);
        g_hash_table_add(paths, (void *)path);
        lines += strtoul(fields[0], NULL, 10) + strtoul(fields[1], NULL, 10);
    }
    /* Git does not notice a cut between two hunks. */
    return lines >= mail->promised_lines || series->request.as_given ||
           fail(error,
                "it seems cut short, with %zu of the %u changed lines of its diffstat; --as-given "
                "takes it as it is",
                lines, mail->promised_lines);
}

/* Not one that lies beyond a link. */
static bool is_in_tree(const Work *work, const char *file)
{
    g_autofree char *path = g_build_filename(work->tree, file, NULL);
    g_autofree char *folder = g_path_get_dirname(path), *real = realpath(folder, NULL);
    struct stat status;
    return !g_strcmp0(real, folder) && !lstat(path, &status) && !S_ISDIR(status.st_mode);
}

static bool index_from_tree(const Work *work, const char *const *paths, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (; *paths; paths++)
        if (is_in_tree(work, *paths))
            g_string_append_len(list, *paths, (gssize)strlen(*paths) + 1);
    return succeeded(git_own(
        work, WORDS("-C", work->tree, "--work-tree=.", "update-index", "--add", "-z", "--stdin"),
        list, error));
}

/* Each entry is "MODE TYPE OBJECT", a tab and a path. */
static bool import_blobs(const Work *work, const GString *entries, GError **error)
{
    g_autoptr(GString) blobs = g_string_new(NULL);
    for (const char *at = entries->str; at < entries->str + entries->len; at += strlen(at) + 1) {
        g_auto(GStrv) fields = g_strsplit_set(at, " \t", 4);
        if (g_str_equal(fields[1], "blob"))
            g_string_append_printf(blobs, "%s\n", fields[2]);
    }
    g_autoptr(GString) pack =
        git_both(work, WORDS("pack-objects", "--stdout", "--window=0"), blobs, error);
    return pack && succeeded(git_own(work, WORDS("unpack-objects"), pack, error));
}

static bool index_from_commit(const Series *series, const char *const *paths, GError **error)
{
    const Work *work = series->work;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "ls-tree", "-r", "-z",
                            tree_in_commit(work, series->base_commit), "--", NULL);
    g_strv_builder_addv(builder, (const char **)paths);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GString) entries = git_both(work, (const char *const *)words, NULL, error);
    return entries && import_blobs(work, entries, error) &&
           succeeded(git_own(work, WORDS("update-index", "-z", "--index-info"), entries, error));
}

/* "Binary files differ" carries no data, and would make git refuse the whole patch. */
static void find_bare_binaries(const Mail *mail, GHashTable *paths, GPtrArray *binaries)
{
    for (const char *at = mail->diff->str; (at = strstr(at, "\nBinary files ")); at++) {
        g_autofree char *line = g_strndup(at + 1, strcspn(at + 1, "\n"));
        GHashTableIter each;
        g_hash_table_iter_init(&each, paths);
        for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
            g_autofree char *name = g_strdup_printf(" a/%s and /dev/null differ", (char *)path);
            g_autofree char *new_name = g_strdup_printf(" b/%s differ", (char *)path);
            if (g_str_has_suffix(line, name) || g_str_has_suffix(line, new_name))
                add_unique(binaries, path);
        }
    }
}

static const char *exclusion(const char *path)
{
    g_autoptr(GString) option = g_string_new("--exclude=");
    for (; *path; path++)
        g_string_append_printf(option, "\\%c", *path);
    return g_intern_string(option->str);
}

static const char *state_after(const Series *series, unsigned patches)
{
    return patches ? ((const Patch *)series->patches->pdata[patches - 1])->tree : series->base;
}

static bool load_state(const Series *series, unsigned patches, GError **error)
{
    return succeeded(
        git_own(series->work, WORDS("read-tree", state_after(series, patches)), NULL, error));
}

/* A follow-up that does not fit on top of *count patches is an alternative to the last of them. */
static bool apply_earlier(Series *series, const Mail *mail, const char *const *options,
                          unsigned *count)
{
    for (unsigned kept = *count; kept--;) {
        if (!load_state(series, kept, NULL) ||
            !succeeded(git_apply(series->work, mail, false, options, NULL)))
            continue;
        series_note(series, "\"%s\" does not apply after patch %u, so it was applied to %s",
                    mail_title(mail), *count,
                    kept ? intern_printf("the state after patch %u", kept) : "the base");
        *count = kept;
        return true;
    }
    load_state(series, *count, NULL);
    return false;
}

/* Queues are made for quilt and patch, which may ignore two of the three lines of context. */
static bool apply_with_fuzz(Series *series, const Mail *mail, GPtrArray *options)
{
    if (!mail->may_be_fuzzy)
        return false;
    g_ptr_array_add(options, "-C1");
    if (!succeeded(git_apply(series->work, mail, false, (const char *const *)options->pdata, NULL)))
        return false;
    series_note(series, "\"%s\" applies only with fuzz", mail_title(mail));
    return true;
}

static bool apply_mail(Series *series, const GPtrArray *mails, const Mail *mail, GHashTable *paths,
                       GError **error)
{
    const Work *work = series->work;
    unsigned earlier = series->patches->len;
    Patch *patch = add_patch(series, mail->origin, NULL);
    find_bare_binaries(mail, paths, patch->left_out);
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(1, NULL, true);
    g_ptr_array_add(words, "--cached");
    EACH (const char, path, patch->left_out)
        g_ptr_array_add(words, (void *)exclusion(path));
    const char *const *options = (const char *const *)words->pdata;
    if (!succeeded(git_apply(work, mail, false, options, error)) &&
        !(mail->is_follow_up && apply_earlier(series, mail, options, &earlier))) {
        if (succeeded(git_apply(work, mail, true, WORDS("--cached", "--check"), NULL)))
            return blame_mail(mails, mail, "is already applied", error);
        if (!apply_with_fuzz(series, mail, words))
            return blame_mail(mails, mail, "does not apply", error);
    }
    g_clear_error(error);
    g_ptr_array_add(patch->parents, (void *)state_after(series, earlier));
    return (patch->tree = first_line(git_own(work, WORDS("write-tree"), NULL, error))) != NULL;
}

static const char *advice_for(const Mail *mail)
{
    if (mail->is_alone && mail->subject.number > 1)
        return intern_printf("it was sent as %u/%u and may need the patches before it: give the "
                             "whole thread, or a tree that has them",
                             mail->subject.number, mail->subject.total);
    if (mail->is_follow_up)
        return "it was sent in answer to the patches before it: --revision N takes a numbered "
               "series without such mails";
    return mail->posting ? "it is not of one series with the patches before it: give it alone, or "
                           "keep the order of the input with --as-given"
                         : "";
}

static bool index_base(Series *series, const GPtrArray *patches, GHashTable *paths, GError **error)
{
    EACH (const Mail, mail, patches)
        if (!list_paths(series, mail, false, paths, error) ||
            (has_two_names(mail) && !list_paths(series, mail, true, paths, error)))
            return blame_mail(patches, mail, "cannot be used", error);
    g_autofree const char **list = (const char **)g_hash_table_get_keys_as_array(paths, NULL);
    return (series->base_commit ? index_from_commit(series, list, error)
                                : index_from_tree(series->work, list, error)) &&
           (series->base = first_line(git_own(series->work, WORDS("write-tree"), NULL, error)));
}

bool apply_mails(Series *series, const GPtrArray *mails, GError **error)
{
    g_autoptr(GPtrArray) patches = g_ptr_array_new();
    EACH (Mail, mail, mails)
        if (mail->diff)
            g_ptr_array_add(patches, mail);
    const char *lacking = choose_ground(series, mails);
    /* Fuzz would hide that the base is not the one which the series names. */
    EACH (Mail, mail, patches)
        mail->may_be_fuzzy &= !series->base_commit && !*lacking;
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    if (!index_base(series, patches, paths, error))
        return false;
    EACH (const Mail, mail, patches)
        if (!apply_mail(series, patches, mail, paths, error))
            return add_causes(join_text(lacking, "; ", advice_for(mail)), error);
    return true;
}
