/* What a reviewer should know about a patch besides its findings. */
#include "series/step.h"

#include "results/directive.h"

/* A broken header fails in every file, and the summary lists them all. */
enum { FAILURES_SHOWN = 3 };

static unsigned count_removals(const GArray *refused)
{
    unsigned count = 0;
    for (unsigned i = 0; i < refused->len; i++)
        count += !g_array_index(refused, unsigned, i);
    return count;
}

static void remark_on_build_file(const Step *step, const char *file)
{
    const BuildPolicy *policy = step->reviewer->policy;
    g_autoptr(GArray) refused = g_array_new(false, false, sizeof(unsigned)),
                      earlier = g_array_new(false, false, sizeof(unsigned));
    if (!find_refused_lines(step->tree, policy, file, refused))
        remark(step, (Where){.file = file},
               "is more than data, so the base's version was used; --trust-build runs it");
    bool is_told = false;
    for (unsigned i = 0; i < refused->len; i++) {
        Where where = {file, NULL, g_array_index(refused, unsigned, i), 1};
        if (!where.line || diff_origin(step->diff, where).line)
            continue;
        remark(step, where, "this line is more than data, and was not run; --trust-build runs it");
        is_told = true;
    }
    find_refused_lines(series_tree(step->series, step->patch->parents->pdata[0]), policy, file,
                       earlier);
    if (!is_told && count_removals(refused) > count_removals(earlier))
        remark(step, (Where){.file = file},
               "removes a line that is more than data, which stays as in the base; "
               "--trust-build takes the change");
}

static void remark_on_file(const Step *step, const Change *change)
{
    const Reviewer *reviewer = step->reviewer;
    const char *file = changed_path(change);
    Where where = {.file = file};
    if (change->new_path && !change->blob)
        remark(step, where, "is a link, which is not followed");
    else if (!is_build_file(reviewer->policy, file))
        return;
    else if (!reviewer->follows_build)
        remark(step, where,
               "changes the build, which is not run: the commands and the configuration stay "
               "those of the base");
    else if (!reviewer->policy->is_trusted)
        remark_on_build_file(step, file);
}

void remark_on_files(const Step *step)
{
    EACH (const Change, change, step->patch->changes)
        remark_on_file(step, change);
    EACH (const char, file, step->patch->left_out)
        remark(step, (Where){.file = file}, "was left out: the patch says only that it differs");
}

/* The comment may run on up to the code that it is about. */
static bool is_written(const Step *step, Where where, const Directive *directive)
{
    do {
        if (!diff_origin(step->diff, where).line)
            return true;
    } while (++where.line < directive->covered.first);
    return false;
}

void remark_on_suppressions(const Step *step)
{
    EACH (const Change, change, step->patch->changes) {
        g_autofree char *text = change->blob ? tree_read(step->tree, change->new_path) : NULL;
        g_autoptr(GArray) directives = find_directives(text ? text : "");
        for (unsigned i = 0; i < directives->len; i++) {
            const Directive *directive = &g_array_index(directives, Directive, i);
            Where where = {change->new_path, NULL, directive->line, directive->column};
            if (!*directive->reason || !is_written(step, where, directive))
                continue;
            g_hash_table_add(step->added_reasons, (void *)g_intern_string(directive->reason));
            EACH (const char, rule, directive->rules)
                remark(step, where, "adds a suppression of %s: %s", rule, directive->reason);
        }
    }
}

static unsigned count_in_function(const Results *results, Where where, Verdict verdict)
{
    unsigned count = 0;
    EACH (const StoreResult, store, results->stores)
        count += store->verdict == verdict && store->where.file == where.file &&
                 store->where.function == where.function;
    return count;
}

static const char *reason_of(const StoreResult *store)
{
    for (unsigned i = 0; i < store->rules->len; i++)
        if (g_array_index(store->rules, RuleVerdict, i).reason)
            return g_array_index(store->rules, RuleVerdict, i).reason;
    return "what the analysis does not know";
}

/* A store on a rewritten line has no earlier self, so its function's stores are counted. */
static const char *turn_to_unknown(const Step *step, const StoreResult *store)
{
    Where origin = diff_origin(step->diff, store->where);
    const StoreResult *earlier = g_hash_table_lookup(step->before->stores_by_place, &origin);
    if (!earlier && count_in_function(step->after, store->where, VERDICT_UNKNOWN) <=
                        count_in_function(step->before, origin, VERDICT_UNKNOWN))
        return NULL;
    if (earlier && earlier->verdict == VERDICT_UNKNOWN)
        return NULL;
    if (earlier ? earlier->verdict == VERDICT_PROVED
                : count_in_function(step->after, store->where, VERDICT_PROVED) <
                      count_in_function(step->before, origin, VERDICT_PROVED))
        return "was proved and is now unknown";
    return earlier ? "was violated and is now unknown" : "is new and unknown";
}

unsigned remark_on_stores(const Step *step)
{
    unsigned count = 0;
    EACH (const StoreResult, store, step->after->stores) {
        const char *turn = store->verdict == VERDICT_UNKNOWN ? turn_to_unknown(step, store) : NULL;
        count += turn != NULL;
        if (turn)
            remark(step, store->where, "the store in %s() %s: it depends on %s",
                   store->where.function, turn, reason_of(store));
    }
    return count;
}

static bool has_text(const GArray *notes, const char *text)
{
    for (unsigned i = 0; i < notes->len; i++)
        if (g_array_index(notes, Note, i).text == text)
            return true;
    return false;
}

/* Such as a rule that goes off because the patch renames what it is about. */
void remark_on_limits(const Step *step, const Results *base)
{
    for (unsigned i = 0; i < step->after->limits->len; i++) {
        const Note *limit = &g_array_index(step->after->limits, Note, i);
        if (!has_text(step->before->limits, limit->text) && !has_text(base->limits, limit->text))
            remark(step, limit->where, "from here on, %s", limit->text);
    }
}

static unsigned show_failures(const Step *step, bool in_changed_files)
{
    unsigned shown = 0;
    for (unsigned i = 0; i < step->after->failures->len && shown < FAILURES_SHOWN; i++) {
        const Note *failure = &g_array_index(step->after->failures, Note, i);
        if (has_text(step->before->failures, failure->text) ||
            (in_changed_files &&
             !(failure->where.file && diff_file(step->diff, failure->where.file))))
            continue;
        shown++;
        remark(step, failure->where, "breaks the check: %s", failure->text);
    }
    return shown;
}

void remark_on_failures(const Step *step)
{
    if (!show_failures(step, true))
        show_failures(step, false);
}
