/* Names findings by what does not change when code moves. */
#include "base/comments.h"
#include "results/identity.h"

#include <inttypes.h>

Digest digest_optional(Digest seed, const char *text)
{
    return digest_text(seed, text ? text : "");
}

Digest digest_place(Digest seed, Where where)
{
    const unsigned numbers[] = {where.line, where.column};
    return digest_bytes(digest_optional(seed, where.file), numbers, sizeof numbers);
}

Digest digest_kind(const Finding *finding)
{
    Digest digest = digest_text(digest_text(0, finding->rule), SEVERITY_NAMES[finding->severity]);
    return digest_optional(digest_optional(digest, finding->flag), finding->spelling);
}

GHashTable *index_fingerprints(const GPtrArray *findings)
{
    GHashTable *index = g_hash_table_new(NULL, NULL);
    EACH (Finding, finding, findings)
        if (finding->standing != STANDING_FIXED)
            g_hash_table_insert(index, (void *)finding->fingerprint, finding);
    return index;
}

/* The text of the line stays out, so that rewriting it changes nothing. The price is that findings
 * of one kind in one function are told apart only by their order. */
static const char *next_fingerprint(GHashTable *counts, const Finding *finding)
{
    Digest digest = digest_optional(digest_kind(finding), finding->where.function);
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, GSIZE_TO_POINTER(digest))) + 1;
    g_hash_table_insert(counts, GSIZE_TO_POINTER(digest), GSIZE_TO_POINTER(count));
    return intern_printf("%016" PRIx64, digest_text(digest, intern_printf("%zu", count)));
}

void give_fingerprints(const GPtrArray *findings, const GPtrArray *reserved)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL),
                          counts = g_hash_table_new(NULL, NULL);
    EACH (Finding, finding, findings)
        if (finding->fingerprint && !g_hash_table_add(taken, (void *)finding->fingerprint))
            finding->fingerprint = NULL;
    for (unsigned i = 0; reserved && i < reserved->len; i++)
        g_hash_table_add(taken, (void *)((const Finding *)reserved->pdata[i])->fingerprint);
    EACH (Finding, finding, findings)
        while (!finding->fingerprint) {
            const char *candidate = next_fingerprint(counts, finding);
            if (g_hash_table_add(taken, (void *)candidate))
                finding->fingerprint = candidate;
        }
}

typedef struct {
    uint32_t own, above, below; /* 0 for a line without code */
} LineDigests;

static uint32_t digest_line(char *line, const char *end)
{
    size_t size = 0;
    for (const char *at = line; at < end; at++)
        if (!g_ascii_isspace(*at))
            line[size++] = *at;
    return size ? (uint32_t)digest_bytes(0, line, size) | 1 : 0;
}

/* Spaces and comments do not count, and a line's neighbours are the nearest ones with code. */
static void digest_lines(const char *source, GArray *lines)
{
    g_autofree char *code = without_comments(source);
    g_array_set_size(lines, 0);
    uint32_t above = 0, below = 0;
    for (char *line = code, *end = NULL; *line; line = end + (*end != 0)) {
        end = strchrnul(line, '\n');
        LineDigests digests = {digest_line(line, end), above, 0};
        g_array_append_val(lines, digests);
        above = digests.own ? digests.own : above;
    }
    for (unsigned i = lines->len; i-- > 0;) {
        LineDigests *digests = &g_array_index(lines, LineDigests, i);
        digests->below = below;
        below = digests->own ? digests->own : below;
    }
}

/* Keeps the lines of the last source, since findings come sorted by file. */
typedef struct {
    const char *source;
    GArray *lines; /* LineDigests */
} Digested;

static const char *anchor_of(Digested *last, const Finding *finding)
{
    const char *file = finding->where.file;
    const char *source = file ? g_hash_table_lookup(finding->sources, file) : NULL;
    if (source && source != last->source)
        digest_lines(last->source = source, last->lines);
    if (!source || !finding->where.line || finding->where.line > last->lines->len)
        return NULL;
    LineDigests line = g_array_index(last->lines, LineDigests, finding->where.line - 1);
    return intern_printf("%08x%08x%08x", line.own, line.above, line.below);
}

void give_anchors(const GPtrArray *findings)
{
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(LineDigests));
    Digested last = {NULL, lines};
    EACH (Finding, finding, findings)
        finding->anchor = anchor_of(&last, finding);
}

unsigned drop_changed_sources(const GPtrArray *findings)
{
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(LineDigests));
    Digested last = {NULL, lines};
    unsigned changed = 0;
    EACH (Finding, finding, findings)
        if (finding->standing != STANDING_FIXED && finding->anchor &&
            finding->anchor != anchor_of(&last, finding)) {
            g_hash_table_remove_all(finding->sources);
            changed++;
        }
    return changed;
}
