/* Who answers whom, and which mails are patches, cover letters or only talk about them. */
#include "series/input.h"

#include "base/pattern.h"

/* The ids that a mail refers to, the nearest last. */
static char **referred_ids(const Mail *mail)
{
    const char *references = mail->origin.references;
    g_autofree char *all = g_strconcat(references ? references : "", mail->in_reply_to, NULL);
    return all_groups("(<[^<> ]+>)", all);
}

bool descends_from(const Mail *below, const Mail *ancestor)
{
    while (below && below != ancestor)
        below = below->parent;
    return below != NULL;
}

/* Forged headers cannot make a circle. */
static void find_parent(Mail *mail, GHashTable *by_id)
{
    g_auto(GStrv) ids = referred_ids(mail);
    for (unsigned i = g_strv_length(ids); i-- && !mail->parent;) {
        Mail *answered = g_hash_table_lookup(by_id, g_intern_string(ids[i]));
        if (answered && !descends_from(answered, mail))
            mail->parent = answered;
    }
}

/* Two mails are in one thread if they name the same id, even one that the input lacks. */
static void join_thread(const GPtrArray *mails, Mail *mail, const char *id, GHashTable *namers)
{
    const Mail *other = g_hash_table_lookup(namers, id);
    g_hash_table_insert(namers, (void *)id, mail);
    unsigned old = mail->thread;
    if (!other || other->thread == old)
        return;
    EACH (Mail, member, mails)
        if (member->thread == old)
            member->thread = other->thread;
}

static void link_mails(const GPtrArray *mails)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) namers = g_hash_table_new(NULL, NULL);
    unsigned position = 0;
    EACH (Mail, mail, mails) {
        mail->thread = mail->position = position++;
        if (mail->origin.message_id && !g_hash_table_contains(by_id, mail->origin.message_id))
            g_hash_table_insert(by_id, (void *)mail->origin.message_id, mail);
    }
    EACH (Mail, mail, mails) {
        find_parent(mail, by_id);
        if (mail->origin.message_id)
            join_thread(mails, mail, mail->origin.message_id, namers);
        g_auto(GStrv) ids = referred_ids(mail);
        for (char **id = ids; *id; id++)
            join_thread(mails, mail, g_intern_string(*id), namers);
    }
}

static bool is_about(const Mail *mail, const Mail *other)
{
    return other != mail && (other->thread == mail->thread || same_title(mail, other));
}

static bool same_number(const Subject *a, const Subject *b)
{
    return a->total > 1 && a->total == b->total && a->number == b->number;
}

/* A reply that comes without what it answers was picked by the user for its diff. */
static bool is_reply(const GPtrArray *mails, const Mail *mail)
{
    if (!mail->subject.is_reply || !mail->diff)
        return mail->subject.is_reply;
    EACH (const Mail, other, mails)
        if (is_about(mail, other) ||
            (other != mail && same_number(&mail->subject, &other->subject)))
            return true;
    return false;
}

/* A robot that is not known by its subject still repeats that of the patch, without "[PATCH]". */
static bool is_notice_of(const Mail *mail, const Mail *patch)
{
    const Subject *its = &mail->subject, *original = &patch->subject;
    if (!patch->diff || original->is_notice || original->is_reply)
        return false;
    if (its->is_notice)
        return is_about(mail, patch);
    return mail->parent == patch && mail->sender != patch->sender && original->says_patch &&
           !its->says_patch && its->key && original->key && strstr(its->key, original->key) &&
           !g_str_has_prefix(its->key, "revert");
}

/* A notice without its patch is the only copy of that. */
static bool is_notice(const GPtrArray *mails, const Mail *mail)
{
    if (!mail->diff)
        return mail->subject.is_notice;
    EACH (const Mail, patch, mails)
        if (is_notice_of(mail, patch))
            return true;
    return false;
}

static bool is_answered_by_patch(const GPtrArray *mails, const Mail *mail)
{
    EACH (const Mail, other, mails)
        if (other->parent == mail && other->diff && !other->subject.is_reply &&
            other->sender == mail->sender)
            return true;
    return false;
}

/* A cover letter may show a diff, and some people count their patches from 0. */
static bool is_cover(const GPtrArray *mails, const Mail *mail)
{
    if (mail->subject.total)
        return !mail->subject.number && !(mail->diff && mail->is_signed_off && !mail->has_shortlog);
    return !mail->diff &&
           ((mail->has_shortlog && mail->subject.says_patch) || is_answered_by_patch(mails, mail));
}

/* One whose diff is lost or unreadable must be missed. */
static bool is_meant_as_patch(const Mail *mail)
{
    return mail->diff || mail->is_patch_file ||
           (mail->subject.says_patch &&
            (mail->subject.total || mail->has_diffstat || mail->is_signed_off));
}

static MailRole find_role(const GPtrArray *mails, const Mail *mail)
{
    if (is_reply(mails, mail) || is_notice(mails, mail))
        return ROLE_REPLY;
    if (is_cover(mails, mail))
        return ROLE_COVER;
    return is_meant_as_patch(mail) ? ROLE_PATCH : ROLE_REPLY;
}

const Mail *nearest_posted(const Mail *mail)
{
    const Mail *above = mail->parent;
    while (above && above->role == ROLE_REPLY)
        above = above->parent;
    return above;
}

/* Senders forget the version on all but the cover letter or the first patch. */
static unsigned find_version(const Mail *mail)
{
    const Mail *above = nearest_posted(mail);
    if (mail->subject.version || mail->role != ROLE_PATCH || !above || !mail->subject.total)
        return mail->subject.version;
    bool same_series = above->subject.total == mail->subject.total ||
                       (above->role == ROLE_COVER && above == mail->parent);
    return same_series ? find_version(above) : 0;
}

void read_threads(const GPtrArray *mails)
{
    link_mails(mails);
    EACH (Mail, mail, mails)
        mail->role = find_role(mails, mail);
    EACH (Mail, mail, mails) {
        /* The numbers in such a subject are those of another mail. */
        if (mail->subject.is_reply || mail->subject.is_notice)
            mail->subject.number = mail->subject.total = 0;
        mail->subject.version = find_version(mail);
    }
}
