/* Sorts mails into postings by their numbers, versions and threads. */
#include "series/posting.h"

static unsigned version_of(const Mail *mail)
{
    return MAX(mail->subject.version, 1);
}

static unsigned total_of(const Mail *mail)
{
    return MAX(mail->subject.total, 1);
}

Mail *patch_numbered(const Posting *posting, unsigned number)
{
    EACH (Mail, mail, posting->patches)
        if (mail->subject.number == number)
            return mail;
    return NULL;
}

void put_patch(Posting *posting, Mail *mail)
{
    g_ptr_array_remove(posting->patches, patch_numbered(posting, mail->subject.number));
    int before = 0;
    EACH (const Mail, other, posting->patches)
        before += other->subject.number < mail->subject.number;
    g_ptr_array_insert(posting->patches, before, mail);
}

bool is_whole(const Posting *posting)
{
    unsigned count = 0;
    EACH (const Mail, mail, posting->patches)
        count +=
            posting->total == 1 || (mail->subject.number && mail->subject.number <= posting->total);
    return count == posting->total;
}

static void posting_free(void *pointer)
{
    Posting *posting = pointer;
    g_ptr_array_unref(posting->patches);
    g_free(posting);
}

static Posting *add_posting(GPtrArray *postings, const Mail *mail)
{
    Posting *posting = g_new(Posting, 1);
    *posting = (Posting){.patches = g_ptr_array_new(),
                         .version = version_of(mail),
                         .total = total_of(mail),
                         .position = mail->position};
    g_ptr_array_add(postings, posting);
    return posting;
}

/* How well a patch fits a posting; 0 if not at all. Saved patches have no threads, and a sender's
 * mail program may break one. */
static unsigned fit(const Posting *posting, const Mail *mail)
{
    const Mail *member = first_mail(posting);
    if (posting->total == 1 || posting->total != total_of(mail) ||
        posting->version != version_of(mail) || patch_numbered(posting, mail->subject.number))
        return 0;
    if (mail->parent && (mail->parent == member->parent || mail->parent == member))
        return 3;
    if (mail->thread == member->thread)
        return 2;
    return mail->sender == member->sender || !mail->origin.references || !member->origin.message_id;
}

static void place_patch(GPtrArray *postings, Mail *mail)
{
    Posting *best = NULL;
    unsigned best_fit = 1;
    EACH (Posting, posting, postings) {
        unsigned its_fit = fit(posting, mail);
        if (its_fit >= best_fit) {
            best = posting;
            best_fit = its_fit;
        }
    }
    put_patch(best ? best : add_posting(postings, mail), mail);
}

/* The patches under a cover letter may say another total, or a version that it lacks. */
static bool is_under(const Posting *posting, const Mail *cover)
{
    return first_mail(posting)->parent == cover &&
           (!cover->subject.version || posting->version == cover->subject.version);
}

static bool is_announced_by(const Posting *posting, const Mail *cover)
{
    const Mail *first = first_mail(posting);
    return posting->version == version_of(cover) && posting->total == cover->subject.total &&
           (!first->origin.references || first->thread == cover->thread ||
            first->sender == cover->sender);
}

static Posting *find_posting(const GPtrArray *postings, const Mail *cover,
                             bool (*matches)(const Posting *posting, const Mail *cover))
{
    Posting *found = NULL;
    EACH (Posting, posting, postings)
        if (matches(posting, cover) && (!found || (found->cover && !posting->cover)))
            found = posting;
    return found;
}

static void place_cover(GPtrArray *postings, Mail *cover)
{
    Posting *posting = find_posting(postings, cover, is_under);
    if (!posting || posting->version != version_of(cover)) {
        Posting *announced = find_posting(postings, cover, is_announced_by);
        posting = announced ? announced : posting;
    }
    if (!posting && cover->subject.total)
        posting = add_posting(postings, cover);
    if (posting)
        posting->cover = cover;
}

/* The same mail, as it came from two lists. */
static bool is_duplicate(const Mail *mail, GHashTable *seen)
{
    const char *id = mail->origin.message_id;
    const Mail *other = id ? g_hash_table_lookup(seen, id) : NULL;
    if (id && !other)
        g_hash_table_insert(seen, (void *)id, (void *)mail);
    return other && mail_title(other) == mail_title(mail) && other->diff && mail->diff &&
           g_string_equal(other->diff, mail->diff);
}

GPtrArray *find_postings(const GPtrArray *mails)
{
    GPtrArray *postings = g_ptr_array_new_with_free_func(posting_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Mail, mail, mails)
        if (mail->role == ROLE_PATCH && !is_duplicate(mail, seen))
            place_patch(postings, mail);
    EACH (Mail, mail, mails)
        if (mail->role == ROLE_COVER)
            place_cover(postings, mail);
    return postings;
}
