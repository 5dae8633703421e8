/* Picks the patches to review. Every other diff of the input is named in a note. */
#include "series/posting.h"

enum { MISSING_SHOWN = 10 };

static bool is_alone(const Posting *posting)
{
    return posting->patches->len == 1 && !posting->cover && !is_whole(posting);
}

static const char *list_missing(const Posting *posting)
{
    const char *list = "";
    unsigned count = 0;
    for (unsigned number = 1; number <= posting->total; number++)
        if (!patch_numbered(posting, number) && count++ < MISSING_SHOWN)
            list = join_text(list, ", ", intern_printf("%u/%u", number, posting->total));
    return intern_printf("%s%s %s missing", list, count > MISSING_SHOWN ? " and more" : "",
                         count > 1 ? "are" : "is");
}

static bool check_whole(const Posting *posting, GError **error)
{
    EACH (const Mail, mail, posting->patches)
        if (!mail->diff)
            return fail(error, "\"%s\" holds no diff; --as-given goes on without it",
                        mail_title(mail));
    return is_whole(posting) || is_alone(posting) ||
           fail(error,
                "v%u of the series is incomplete: %s from \"%s\"; %s--as-given takes the "
                "patches that are there",
                posting->version, list_missing(posting), posting_title(posting),
                posting->version > 1 ? "--revision N takes another version, and " : "");
}

static bool answers_one_of(const GPtrArray *postings, const Posting *posting)
{
    const Mail *mail = first_mail(posting);
    EACH (const Posting, other, postings)
        if (other->position < posting->position && first_mail(other)->thread == mail->thread)
            return mail->origin.references != NULL;
    return false;
}

static bool has_numbered(const GPtrArray *postings)
{
    EACH (const Posting, posting, postings)
        if (posting->total > 1)
            return true;
    return false;
}

static int compare_places(const void *a, const void *b)
{
    return (int)(*(Posting *const *)a)->position - (int)(*(Posting *const *)b)->position;
}

static bool goes_before(const Posting *a, const Posting *b)
{
    const Mail *first = first_mail(a), *second = first_mail(b);
    return first->thread == second->thread && (descends_from(second, a->cover ? a->cover : first) ||
                                               (first->sent && first->sent < second->sent));
}

/* The order of the input, but within a thread that in which they were sent. */
static void order_postings(GPtrArray *postings)
{
    g_ptr_array_sort(postings, compare_places);
    for (unsigned i = 1; i < postings->len; i++) {
        unsigned place = 0;
        while (place < i && !goes_before(postings->pdata[i], postings->pdata[place]))
            place++;
        g_ptr_array_insert(postings, (int)place, g_ptr_array_steal_index(postings, i));
    }
    unsigned position = 0;
    EACH (Posting, posting, postings)
        posting->position = position++;
}

static GPtrArray *select_postings(Series *series, const GPtrArray *postings)
{
    unsigned revision = series->request.revision;
    g_autoptr(GPtrArray) current = g_ptr_array_new();
    EACH (Posting, posting, postings)
        if (!posting->is_replaced)
            g_ptr_array_add(current, posting);
    order_postings(current);
    GPtrArray *selected = g_ptr_array_new();
    EACH (Posting, posting, current) {
        if (!revision || (posting->version == revision &&
                          !(has_numbered(selected) && answers_one_of(selected, posting))))
            g_ptr_array_add(selected, posting);
        else
            series_note(series, "took v%u as asked, and not \"%s\"", revision,
                        posting_title(posting));
    }
    return selected;
}

static void take_posting(Series *series, const GPtrArray *selected, unsigned index,
                         GPtrArray *chosen)
{
    const Posting *posting = selected->pdata[index];
    unsigned start = chosen->len;
    if (posting->cover)
        g_ptr_array_add(chosen, posting->cover);
    g_ptr_array_extend(chosen, posting->patches, NULL, NULL);
    for (unsigned i = start; i < chosen->len; i++) {
        Mail *mail = chosen->pdata[i];
        mail->posting = index;
        mail->is_follow_up = posting->total > 1 && mail->subject.number > posting->total;
    }
    Mail *first = posting->patches->pdata[0];
    first->is_follow_up = answers_one_of(selected, posting);
    first->is_alone = is_alone(posting);
    if (first->is_alone)
        series_note(series, "\"%s\" came without the rest of its series", mail_title(first));
}

static void note_replies(Series *series, const GPtrArray *mails)
{
    unsigned count = 0;
    EACH (const Mail, mail, mails) {
        count += mail->role == ROLE_REPLY;
        if (mail->role == ROLE_REPLY && mail->diff)
            series_note(
                series, "the diff in \"%s\"%s%s is a comment; give that mail alone to check it",
                mail_title(mail), mail->sender ? " from " : "", mail->sender ? mail->sender : "");
    }
    if (count)
        series_note(series, "skipped %u %s", count, count == 1 ? "reply" : "replies");
}

static bool choose_postings(Series *series, const GPtrArray *mails, GPtrArray *chosen,
                            GError **error)
{
    g_autoptr(GPtrArray) postings = find_postings(mails);
    settle_versions(series, postings);
    g_autoptr(GPtrArray) selected = select_postings(series, postings);
    if (postings->len && !selected->len)
        return fail(error, "the input holds no v%u of the series", series->request.revision);
    for (unsigned i = 0; i < selected->len; i++) {
        if (!check_whole(selected->pdata[i], error))
            return false;
        take_posting(series, selected, i, chosen);
    }
    note_replies(series, mails);
    return true;
}

static void choose_as_given(Series *series, const GPtrArray *mails, GPtrArray *chosen)
{
    EACH (Mail, mail, mails) {
        g_ptr_array_add(chosen, mail);
        if (mail->role == ROLE_PATCH && !mail->diff)
            series_note(series, "\"%s\" holds no diff", mail_title(mail));
    }
}

static void drop_diffs_of_covers(Series *series, const GPtrArray *chosen)
{
    EACH (Mail, mail, chosen) {
        if (mail->role != ROLE_COVER || !mail->diff)
            continue;
        series_note(series, "the diff in the cover letter \"%s\" is a comment", mail_title(mail));
        g_string_free(g_steal_pointer(&mail->diff), true);
    }
}

static bool any_diff(const GPtrArray *mails)
{
    EACH (const Mail, mail, mails)
        if (mail->diff)
            return true;
    return false;
}

GPtrArray *choose_mails(Series *series, const GPtrArray *mails, GError **error)
{
    read_threads(mails);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    if (series->request.as_given)
        choose_as_given(series, mails, chosen);
    else if (!choose_postings(series, mails, chosen, error))
        return NULL;
    drop_diffs_of_covers(series, chosen);
    if (any_diff(chosen))
        return g_steal_pointer(&chosen);
    fail(error, "%s holds no patch%s",
         g_str_equal(series->request.input, "-") ? "standard input" : series->request.input,
         any_diff(mails) ? ", only replies with a diff; --as-given takes those" : "");
    return NULL;
}
