/* Which posting replaces which. That takes a sign that they are the same work: a higher version
 * alone is none, and in doubt both are kept. */
#include "series/posting.h"

#include "base/pattern.h"

/* Patchwork's time for the mails of one posting to arrive. */
enum { ONE_GO_SECONDS = 20 * 60 };

static Mail *patch_titled(const Posting *posting, const Mail *like)
{
    EACH (Mail, mail, posting->patches)
        if (same_title(mail, like))
            return mail;
    return NULL;
}

static unsigned count_shared_titles(const Posting *older, const Posting *newer)
{
    unsigned count = 0;
    EACH (const Mail, mail, older->patches)
        count += patch_titled(newer, mail) != NULL;
    return count;
}

/* The date comes before the version, since "[PATCH]" follows "[RFC v3]". */
static int compare_age(const Mail *a, const Mail *b)
{
    int by_date = a->sent && b->sent ? (a->sent > b->sent) - (a->sent < b->sent) : 0;
    if (by_date && ABS(a->sent - b->sent) > ONE_GO_SECONDS)
        return by_date;
    int order = (int)MAX(a->subject.version, 1) - (int)MAX(b->subject.version, 1);
    order = order ? order : a->subject.is_resent - b->subject.is_resent;
    order = order ? order : by_date;
    return order ? order : (int)a->position - (int)b->position;
}

static const Mail *newest_mail(const Posting *posting)
{
    const Mail *newest = first_mail(posting);
    EACH (const Mail, mail, posting->patches)
        if (compare_age(mail, newest) > 0)
            newest = mail;
    return newest;
}

static bool continues_thread(const Posting *older, const Posting *newer)
{
    const Mail *a = first_mail(older), *b = first_mail(newer);
    return a->thread == b->thread && a->sender == b->sender;
}

static bool start_from_same_file(const Mail *a, const Mail *b)
{
    const char *blob = first_group("^index (\\w+)\\.\\.", a->diff->str);
    return blob && blob == first_group("^index (\\w+)\\.\\.", b->diff->str);
}

/* Two patches of a queue may well have one title. */
static bool is_new_copy(const Mail *older, const Mail *newer)
{
    if (!same_title(older, newer))
        return false;
    if (!older->diff || !newer->diff)
        return !older->diff;
    if (g_string_equal(older->diff, newer->diff) ||
        newer->subject.is_resent > older->subject.is_resent ||
        MAX(older->subject.version, 1) != MAX(newer->subject.version, 1))
        return true;
    return older->thread == newer->thread && older->sender == newer->sender &&
           (start_from_same_file(older, newer) ||
            (newer->parent && newer->parent->role == ROLE_REPLY));
}

/* As in b4, a patch replaces the one with its number if it was sent in answer to that. */
static bool rerolls(const Posting *older, const Posting *newer, const Mail *mail)
{
    const Mail *before = patch_numbered(older, mail->subject.number);
    if (newer->version == older->version)
        return !before || same_title(before, mail);
    return !newer->cover && before &&
           (descends_from(mail, before) || (newer->patches->len == 1 && same_title(before, mail)));
}

static bool is_partial_reroll(const Posting *older, const Posting *newer)
{
    if (older->total == 1 || older->total != newer->total || !newer->patches->len ||
        (is_whole(newer) && (is_whole(older) || newer->version != older->version)))
        return false;
    EACH (const Mail, mail, newer->patches)
        if (!rerolls(older, newer, mail))
            return false;
    return newer->version != older->version || count_shared_titles(older, newer);
}

static bool is_better_copy(const Mail *mail, const Mail *other)
{
    return mail->diff && (!other->diff || compare_age(mail, other) > 0);
}

static void note_copies(Series *series, const Mail *older, const Mail *newer)
{
    if (older && older->diff && newer->diff && !g_string_equal(older->diff, newer->diff))
        series_note(series, "two copies of \"%s\" differ; took the newer one", mail_title(newer));
}

static void complete_from(Series *series, const Posting *older, Posting *newer)
{
    if (newer->version != older->version)
        series_note(series, "v%u has only %u of the %u patches of \"%s\"; the others stay",
                    newer->version, newer->patches->len, newer->total, posting_title(older));
    EACH (Mail, mail, older->patches) {
        const Mail *copy = patch_numbered(newer, mail->subject.number);
        if (!copy || (newer->version == older->version && is_better_copy(mail, copy)))
            put_patch(newer, mail);
        if (copy && newer->version == older->version)
            note_copies(series, mail, copy);
    }
    if (!newer->cover)
        newer->cover = older->cover;
}

/* "[PATCH v2] title" replaces the patch with that title, not the series that it is in. */
static bool takes_place_in(const Posting *older, Posting *newer)
{
    if (older->total == 1 || newer->total > 1 || newer->cover)
        return false;
    Mail *mail = newer->patches->pdata[0];
    const Mail *before = patch_titled(older, mail);
    if (!before || !is_new_copy(before, mail))
        return false;
    mail->subject.number = before->subject.number;
    mail->subject.total = newer->total = older->total;
    return true;
}

static GPtrArray *list_files(const Posting *posting)
{
    GPtrArray *files = g_ptr_array_new();
    EACH (const Mail, mail, posting->patches) {
        g_auto(GStrv) names =
            all_groups("^\\+\\+\\+ [^/\\s]+/(\\S+)", mail->diff ? mail->diff->str : "");
        for (char **name = names; *name; name++)
            g_ptr_array_add(files, (void *)g_intern_string(*name));
    }
    return files;
}

/* If `a` is only a cover letter, nothing shows its files. */
static bool may_share_file(const Posting *a, const Posting *b)
{
    g_autoptr(GPtrArray) files = list_files(a), others = list_files(b);
    EACH (const char, file, files)
        if (g_ptr_array_find(others, file, NULL))
            return true;
    return !a->patches->len;
}

/* A single patch replaces a series only under the title of its cover letter. */
static bool replaces_as_single(const Posting *older, const Posting *newer)
{
    const Mail *before = first_mail(older), *mail = first_mail(newer);
    if (older->cover && same_title(older->cover, mail) && older->total > 1)
        return !patch_titled(older, mail) && may_share_file(older, newer);
    if (older->cover ? older->total > 1 : older->patches->len > 1)
        return false;
    if (same_title(before, mail))
        return is_new_copy(before, mail);
    return newer->version > older->version && continues_thread(older, newer) &&
           nearest_posted(mail) == before && may_share_file(older, newer);
}

static bool replaces_as_series(const Posting *older, const Posting *newer)
{
    unsigned shared = count_shared_titles(older, newer);
    bool same_cover = same_title(older->cover ? older->cover : first_mail(older), newer->cover);
    if (newer->version == older->version)
        return (shared || same_cover) &&
               (shared == older->patches->len || continues_thread(older, newer));
    return shared ||
           ((same_cover || (newer->version > older->version && continues_thread(older, newer))) &&
            may_share_file(older, newer));
}

static bool replaces(const Posting *older, const Posting *newer)
{
    if (older->patches->len && !newer->patches->len)
        return false;
    bool is_single = newer->patches->len == 1 && (newer->total == 1 || !newer->cover);
    return is_single ? replaces_as_single(older, newer) : replaces_as_series(older, newer);
}

static void settle(Series *series, Posting *older, Posting *newer)
{
    if (takes_place_in(older, newer) || is_partial_reroll(older, newer))
        complete_from(series, older, newer);
    else if (!replaces(older, newer))
        return;
    else if (older->version != newer->version)
        series_note(series, "took v%u in place of \"%s\"", newer->version, posting_title(older));
    else if (older->total != newer->total || older->total > 1)
        series_note(series, "\"%s\" was sent twice; took the newer copy", posting_title(newer));
    else if (older->patches->len)
        note_copies(series, first_mail(older), first_mail(newer));
    older->is_replaced = true;
    newer->position = MIN(older->position, newer->position);
}

static int compare_postings(const void *a, const void *b)
{
    return compare_age(newest_mail(*(Posting *const *)a), newest_mail(*(Posting *const *)b));
}

void settle_versions(Series *series, const GPtrArray *postings)
{
    unsigned revision = series->request.revision;
    g_autoptr(GPtrArray) by_age = g_ptr_array_new();
    g_ptr_array_extend(by_age, (GPtrArray *)postings, NULL, NULL);
    g_ptr_array_sort(by_age, compare_postings);
    for (unsigned i = 0; i < by_age->len; i++) {
        Posting *newer = by_age->pdata[i];
        for (unsigned j = i; j--;) {
            Posting *older = by_age->pdata[j];
            bool is_wanted = older->version == revision && newer->version != revision;
            if (!older->is_replaced && !is_wanted)
                settle(series, older, newer);
        }
    }
}
