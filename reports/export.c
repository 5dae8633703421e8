#include "reports/export.h"

#include "results/when.h"

/* Fingerprint -> Entry.patches */
static GHashTable *tell_patches(const GPtrArray *patches)
{
    GHashTable *told = g_hash_table_new(NULL, NULL);
    EACH (const PatchResult, patch, patches) {
        EACH (const Finding, fixed, patch->fixed) {
            const char *start = g_hash_table_lookup(told, fixed->fingerprint);
            if (start)
                g_hash_table_insert(
                    told, (void *)fixed->fingerprint,
                    (void *)intern_printf("%s and mended by patch %u", start, patch->number));
        }
        EACH (const char, fingerprint, patch->introduced)
            g_hash_table_insert(told, (void *)fingerprint,
                                (void *)intern_printf("brought in by patch %u", patch->number));
    }
    return told;
}

static int compare_ranks(const void *a, const void *b)
{
    const Finding *first = ((const Entry *)a)->finding, *second = ((const Entry *)b)->finding;
    int order = (int)first->standing - (int)second->standing;
    return order ? order : (int)second->severity - (int)first->severity;
}

GArray *rank_findings(const Results *results)
{
    g_autoptr(GHashTable) told = tell_patches(results->patches);
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    EACH (const Finding, finding, results->findings) {
        Entry entry = {finding, g_hash_table_lookup(told, finding->fingerprint)};
        if (finding->standing != STANDING_FIXED)
            g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_ranks);
    return entries;
}

char *entry_headline(const Entry *entry)
{
    const Finding *finding = entry->finding;
    GString *text = g_string_new(finding->message);
    if (when_restricts(finding->when))
        g_string_append_printf(text, " (when: %s)", finding->when);
    if (finding->configurations->len)
        g_string_append_printf(text, " (in: %s)", listed(finding->configurations));
    if (entry->patches)
        g_string_append_printf(text, " (%s)", entry->patches);
    return g_string_free(text, false);
}

Where place_for_host(Where where)
{
    return (Where){where.file && *where.file ? where.file : ".", where.function, MAX(where.line, 1),
                   MAX(where.column, 1)};
}

const char *left_out(unsigned count)
{
    return intern_printf("this format has no room for %s; --format json has them all",
                         counted(count, "more finding"));
}

static int append_bytes(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void write_json(json_t *value, size_t flags, GString *out)
{
    json_dump_callback(value, append_bytes, out, flags);
    g_string_append_c(out, '\n');
    json_decref(value);
}
