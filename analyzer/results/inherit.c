/* Pairs the findings of two states of a tree, from the surest likeness down to the weakest. */
#include "results/identity.h"

/* The first three are the parts of an anchor, in its order. */
enum { LINE = 1, ABOVE = 2, BELOW = 4, PATH = 8, FUNCTION = 16, MESSAGE = 32 };
enum { ANCHOR_PARTS = 3, PART_DIGITS = 8, HOME = PATH | FUNCTION | MESSAGE };

/* What two findings of one kind must share. A copy loses against its original in the first four. */
static const unsigned LIKENESSES[] = {
    HOME | LINE | ABOVE | BELOW,
    HOME | LINE | ABOVE,
    HOME | LINE | BELOW,
    HOME | LINE,
    HOME | ABOVE | BELOW, /* the line was rewritten */
    HOME | ABOVE,
    HOME | BELOW,
    PATH | FUNCTION | LINE, /* another release words the message differently */
    HOME,
    FUNCTION | LINE | ABOVE | BELOW, /* the file was renamed, or the function moved */
    FUNCTION | LINE,
    PATH | LINE | ABOVE | BELOW, /* the function was renamed */
};

static void *likeness_key(const Finding *finding, unsigned likeness)
{
    Digest digest = digest_kind(finding);
    digest = digest_optional(digest, likeness & PATH ? finding->where.file : NULL);
    digest = digest_optional(digest, likeness & FUNCTION ? finding->where.function : NULL);
    digest = digest_optional(digest, likeness & MESSAGE ? finding->message : NULL);
    size_t parts = finding->anchor ? strlen(finding->anchor) / PART_DIGITS : 0;
    for (size_t part = 0; part < MIN(parts, ANCHOR_PARTS); part++)
        if (has_bit(likeness, (unsigned)part))
            digest = digest_bytes(digest, finding->anchor + part * PART_DIGITS, PART_DIGITS);
    return GSIZE_TO_POINTER(digest);
}

static void *function_key(Where where)
{
    return GSIZE_TO_POINTER(digest_optional(digest_optional(0, where.file), where.function));
}

typedef struct {
    GPtrArray *later, *earlier; /* Finding: those without a partner */
    GHashTable *staying;        /* function_key() of the functions that are known to exist */
} Pairing;

/* A function that is still in its file was not moved or renamed, whatever looks like it. */
static bool can_pair(const Pairing *pairing, const Finding *earlier, unsigned likeness)
{
    return (likeness & PATH && likeness & FUNCTION) ||
           !g_hash_table_contains(pairing->staying, function_key(earlier->where));
}

static void drop_taken(GPtrArray *findings)
{
    int kept = 0;
    EACH (Finding, finding, findings)
        if (finding)
            findings->pdata[kept++] = finding;
    g_ptr_array_set_size(findings, kept);
}

static void pair_by(const Pairing *pairing, unsigned likeness)
{
    /* Key -> the slots in `earlier` that have it, in order. */
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (unsigned i = 0; i < pairing->earlier->len; i++) {
        if (!can_pair(pairing, pairing->earlier->pdata[i], likeness))
            continue;
        void *key = likeness_key(pairing->earlier->pdata[i], likeness);
        GQueue *slots = g_hash_table_lookup(waiting, key);
        if (!slots)
            g_hash_table_insert(waiting, key, slots = g_queue_new());
        g_queue_push_tail(slots, &pairing->earlier->pdata[i]);
    }
    for (unsigned i = 0; i < pairing->later->len; i++) {
        Finding *finding = pairing->later->pdata[i];
        GQueue *slots = g_hash_table_lookup(waiting, likeness_key(finding, likeness));
        void **slot = slots ? g_queue_pop_head(slots) : NULL;
        if (!slot)
            continue;
        finding->fingerprint = ((const Finding *)*slot)->fingerprint;
        *slot = pairing->later->pdata[i] = NULL;
    }
    drop_taken(pairing->earlier);
    drop_taken(pairing->later);
}

void results_inherit(Results *now, const Results *before)
{
    g_autoptr(GPtrArray) later = g_ptr_array_new(), earlier = g_ptr_array_new();
    g_autoptr(GHashTable) staying = g_hash_table_new(NULL, NULL);
    EACH (const StoreResult, store, now->stores)
        g_hash_table_add(staying, function_key(store->where));
    EACH (Finding, finding, now->findings) {
        finding->fingerprint = NULL;
        g_ptr_array_add(later, finding);
    }
    EACH (Finding, finding, before->findings)
        if (finding->standing != STANDING_FIXED)
            g_ptr_array_add(earlier, finding);
    Pairing pairing = {later, earlier, staying};
    for (size_t i = 0; i < G_N_ELEMENTS(LIKENESSES) && later->len && earlier->len; i++)
        pair_by(&pairing, LIKENESSES[i]);
    give_fingerprints(now->findings, earlier);
}
