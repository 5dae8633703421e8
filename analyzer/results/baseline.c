#include "results/baseline.h"

#include "results/identity.h"
#include "results/suppress.h"

/* One that a comment silenced was never accepted: without the comment it is new. */
static bool is_accepted(const Finding *finding)
{
    return finding && (finding->standing == STANDING_NEW || finding->standing == STANDING_OLD);
}

/* A series or a merge has put its own words before the text. Each one accepts one failure. */
static bool take_match(GArray *known, const Note *failure)
{
    for (unsigned i = 0; i < known->len; i++) {
        const Note *old = &g_array_index(known, Note, i);
        if (!g_strcmp0(old->where.file, failure->where.file) &&
            g_str_has_suffix(old->text, failure->text)) {
            g_array_remove_index(known, i);
            return true;
        }
    }
    return false;
}

static void accept_failures(const Results *baseline, Results *results)
{
    g_autoptr(GArray) known = g_array_copy(baseline->failures);
    g_array_append_vals(known, baseline->accepted_failures->data, baseline->accepted_failures->len);
    for (unsigned i = 0; i < results->failures->len;) {
        if (!take_match(known, &g_array_index(results->failures, Note, i))) {
            i++;
            continue;
        }
        g_array_append_val(results->accepted_failures, g_array_index(results->failures, Note, i));
        g_array_remove_index(results->failures, i);
    }
    if (known->len)
        add_note(results->limits, (Where){0},
                 "the baseline is from an incomplete check, so an old finding can count as new");
}

void baseline_mark_old(const Results *baseline, Results *results)
{
    results_inherit(results, baseline);
    g_autoptr(GHashTable) known = index_fingerprints(baseline->findings);
    EACH (Finding, finding, results->findings)
        if (finding->standing != STANDING_SUPPRESSED)
            finding->standing = is_accepted(g_hash_table_lookup(known, finding->fingerprint))
                                    ? STANDING_OLD
                                    : STANDING_NEW;
    accept_failures(baseline, results);
}

static bool was_looked_for(const Results *results, const Finding *finding)
{
    return !results->failures->len && !results->accepted_failures->len &&
           (g_str_equal(finding->engine, SUPPRESSION_ENGINE) ||
            results_ran(results, finding->engine));
}

void baseline_add_missing(const Results *baseline, Results *results)
{
    g_autoptr(GHashTable) found = index_fingerprints(results->findings);
    EACH (const Finding, finding, baseline->findings) {
        if (!is_accepted(finding) || g_hash_table_contains(found, finding->fingerprint))
            continue;
        Finding *copy = finding_copy(finding);
        copy->standing = was_looked_for(results, finding) ? STANDING_FIXED : STANDING_OLD;
        g_ptr_array_add(results->findings, copy);
    }
}
