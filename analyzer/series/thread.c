/* Picks one whole series out of a thread. */
#include "series/input.h"

enum { MISSING_SHOWN = 10 };

static bool is_cover(const Mail *mail)
{
    return mail->total && !mail->number;
}

static bool is_posting(const Mail *mail)
{
    return !mail->is_reply && (mail->diff || mail->total);
}

static const char *title(const Mail *mail)
{
    return mail->origin.mail_subject ? mail->origin.mail_subject : mail->origin.subject;
}

static unsigned choose_version(const Series *series, const GPtrArray *mails)
{
    unsigned highest = 0;
    EACH (const Mail, mail, mails)
        if (is_posting(mail))
            highest = MAX(highest, mail->version);
    return series->request.revision ? series->request.revision : highest;
}

static unsigned find_total(const GPtrArray *mails, unsigned version)
{
    EACH (const Mail, mail, mails)
        if (is_posting(mail) && mail->version == version && mail->total)
            return mail->total;
    return 0;
}

static bool takes_same_place(const Mail *a, const Mail *b)
{
    if (a->total || b->total)
        return a->total && b->total && a->number == b->number;
    return a->origin.subject == b->origin.subject &&
           (g_string_equal(a->diff, b->diff) || a->is_resent != b->is_resent ||
            (a->origin.message_id && a->origin.message_id == b->origin.message_id));
}

static bool fail_as_mixed(const Mail *a, const Mail *b, GError **error)
{
    return fail(error,
                "\"%s\" and \"%s\" are not of one series; --as-given takes all patches in the "
                "order of the input",
                title(a), title(b));
}

/* Of two copies the later one counts, unless only the earlier one is a RESEND or has a diff. */
static bool take(Series *series, GPtrArray *chosen, Mail *mail, GError **error)
{
    for (unsigned i = 0; i < chosen->len; i++) {
        const Mail *known = chosen->pdata[i];
        if (known->total != mail->total)
            return fail_as_mixed(known, mail, error);
        if (!takes_same_place(known, mail))
            continue;
        bool both = known->diff && mail->diff;
        if (both && known->origin.subject != mail->origin.subject)
            return fail_as_mixed(known, mail, error);
        if (both ? mail->is_resent >= known->is_resent : !known->diff)
            chosen->pdata[i] = mail;
        if (both && !g_string_equal(known->diff, mail->diff))
            series_note(series, "two copies of \"%s\" differ; took the newer one", title(mail));
        return true;
    }
    g_ptr_array_add(chosen, mail);
    return true;
}

static int compare_numbers(const void *a, const void *b)
{
    return (int)(*(Mail *const *)a)->number - (int)(*(Mail *const *)b)->number;
}

static bool check_complete(const GPtrArray *chosen, unsigned total, const char *what,
                           GError **error)
{
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    EACH (const Mail, mail, chosen) {
        if (mail->number && !mail->diff)
            return fail(error, "%s is incomplete: \"%s\" holds no diff", what, title(mail));
        g_hash_table_add(present, GUINT_TO_POINTER(mail->number));
    }
    g_autoptr(GString) missing = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned number = 1; number <= total; number++)
        if (!g_hash_table_contains(present, GUINT_TO_POINTER(number)) && count++ < MISSING_SHOWN)
            g_string_append_printf(missing, "%s%u/%u", missing->len ? ", " : "", number, total);
    return !count || fail(error, "%s is incomplete: %s%s %s missing", what, missing->str,
                          count > MISSING_SHOWN ? " and more" : "", count > 1 ? "are" : "is");
}

static bool choose_from_thread(Series *series, const GPtrArray *mails, GPtrArray *chosen,
                               GError **error)
{
    unsigned version = choose_version(series, mails), total = find_total(mails, version);
    unsigned replies = 0, others = 0;
    EACH (Mail, mail, mails) {
        /* A patch without a number, sent in answer to a numbered one, is a suggestion. */
        if (!is_posting(mail) || (total && !mail->total && mail->origin.references))
            replies++;
        else if (mail->version != version)
            others++;
        else if (!take(series, chosen, mail, error))
            return false;
    }
    if (others && !chosen->len)
        return fail(error, "the input holds no v%u of the series", version);
    if (replies)
        series_note(series, "skipped %u %s", replies, replies == 1 ? "reply" : "replies");
    if (others)
        series_note(series, "took v%u of the series, and no mail of another version", version);
    g_ptr_array_sort(chosen, compare_numbers);
    if (check_complete(chosen, total, intern_printf("v%u of the series", version), error))
        return true;
    if (others)
        g_prefix_error(error, "versions are never mixed (--revision N takes another), and ");
    return false;
}

GPtrArray *choose_mails(Series *series, const GPtrArray *mails, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    if (series->request.as_given)
        g_ptr_array_extend(chosen, (GPtrArray *)mails, NULL, NULL);
    else if (!choose_from_thread(series, mails, chosen, error))
        return NULL;
    bool any = false;
    EACH (Mail, mail, chosen) {
        /* A cover letter may show the diff of the whole series. */
        if (is_cover(mail) && mail->diff)
            g_string_free(g_steal_pointer(&mail->diff), true);
        any |= mail->diff != NULL;
    }
    if (!any)
        fail(error, "%s holds no patch, replies aside",
             g_str_equal(series->request.input, "-") ? "standard input" : series->request.input);
    return any ? g_steal_pointer(&chosen) : NULL;
}
