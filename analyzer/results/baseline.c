#include "results/baseline.h"

#include "results/identity.h"
#include "results/suppress.h"

/* One that a comment silenced was never accepted: without the comment it is new. */
static bool is_accepted(const Finding *finding)
{
    return finding && (finding->standing == STANDING_NEW || finding->standing == STANDING_OLD);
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
    if (baseline->failures->len)
        add_note(results->limits, (Where){0},
                 "the baseline is from an incomplete check, so an old finding can count as new");
}

static bool was_looked_for(const Results *results, const Finding *finding)
{
    return !results->failures->len && (g_str_equal(finding->engine, SUPPRESSION_ENGINE) ||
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
