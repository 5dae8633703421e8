/* Which findings a patch brings in, and which it fixes. */
#include "series/step.h"

#include "results/identity.h"

/* A finding on a line that the patch leaves alone is the same one, even if its function has a new
 * name. */
static void follow_lines(const Step *step, GHashTable *before)
{
    g_autoptr(GHashTable) after = index_fingerprints(step->after->findings);
    EACH (Finding, finding, step->after->findings) {
        if (g_hash_table_contains(before, finding->fingerprint))
            continue;
        Where origin = diff_origin(step->diff, finding->where);
        EACH (const Finding, earlier, step->before->findings) {
            if (origin.line && !where_compare(&origin, &earlier->where) &&
                g_str_equal(earlier->rule, finding->rule) &&
                g_str_equal(earlier->message, finding->message) &&
                !g_hash_table_contains(after, earlier->fingerprint)) {
                finding->fingerprint = earlier->fingerprint;
                g_hash_table_insert(after, (void *)finding->fingerprint, finding);
                break;
            }
        }
    }
}

static void remark_on_old(const Step *step, const Finding *earlier, const Finding *finding)
{
    if (g_strcmp0(finding->when, earlier->when))
        remark(step, finding->where, "this earlier %s finding now holds when: %s (before: %s)",
               finding->rule, finding->when, earlier->when);
    if (finding->places->len > earlier->places->len)
        remark(step, finding->where, "this earlier %s finding now reaches %u stores, not %u",
               finding->rule, finding->places->len, earlier->places->len);
    if (earlier->standing == STANDING_SUPPRESSED && finding->standing != STANDING_SUPPRESSED)
        remark(step, finding->where, "this earlier %s finding is no longer suppressed",
               finding->rule);
}

/* By adding the comment, or by putting its code under one. What a merge adds is not known. */
static bool silences_itself(const Step *step, const Finding *finding)
{
    return finding->standing == STANDING_SUPPRESSED && !step->reviewer->trust_suppressions &&
           (step->patch->parents->len > 1 || !diff_origin(step->diff, finding->where).line ||
            g_hash_table_contains(step->added_reasons, g_intern_string(finding->suppression)));
}

static void introduce(const Step *step, Finding *finding)
{
    /* A fault that comes a second time is a finding of its own. */
    g_autoptr(GHashTable) listed = index_fingerprints(step->outcome->findings);
    if (g_hash_table_contains(listed, finding->fingerprint)) {
        finding->fingerprint = NULL;
        give_fingerprints(step->after->findings, step->outcome->findings);
    }
    Finding *copy = finding_copy(finding);
    if (silences_itself(step, copy))
        copy->standing = STANDING_NEW;
    point_at_change(step, copy);
    g_ptr_array_add(step->outcome->findings, copy);
    if (copy->standing == STANDING_NEW)
        g_ptr_array_add(step->result->introduced, (void *)copy->fingerprint);
    else
        remark(step, copy->where, "brings in a %s finding that %s", copy->rule,
               copy->standing == STANDING_OLD ? "the baseline accepts" : "a comment suppresses");
}

void blame_patch(const Step *step)
{
    results_inherit(step->after, step->before);
    g_autoptr(GHashTable) before = index_fingerprints(step->before->findings);
    follow_lines(step, before);
    EACH (Finding, finding, step->after->findings) {
        const Finding *earlier = g_hash_table_lookup(before, finding->fingerprint);
        if (earlier)
            remark_on_old(step, earlier, finding);
        else
            introduce(step, finding);
    }
}

void blame_merge(const Step *step, const GPtrArray *parents)
{
    g_autoptr(GHashTable) inherited = g_hash_table_new(NULL, NULL);
    EACH (const Results, parent, parents) {
        results_inherit(step->after, parent);
        g_autoptr(GHashTable) held = index_fingerprints(parent->findings);
        EACH (Finding, finding, step->after->findings)
            if (g_hash_table_contains(held, finding->fingerprint))
                g_hash_table_insert(inherited, finding, (void *)finding->fingerprint);
    }
    EACH (Finding, finding, step->after->findings)
        finding->fingerprint = g_hash_table_lookup(inherited, finding);
    give_fingerprints(step->after->findings, step->outcome->findings);
    EACH (Finding, finding, step->after->findings)
        if (!g_hash_table_contains(inherited, finding))
            introduce(step, finding);
}

void credit_fixes(const Step *step, bool complete)
{
    g_autoptr(GHashTable) after = index_fingerprints(step->after->findings);
    EACH (const Finding, finding, step->before->findings)
        if (!g_hash_table_contains(after, finding->fingerprint))
            g_ptr_array_add(complete ? step->result->fixed : step->after->findings,
                            finding_copy(finding));
}
