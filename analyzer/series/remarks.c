/* What a reviewer should know about a patch besides its findings. */
#include "series/step.h"

#include "results/directive.h"

static const char BUILD_FILE[] = "(^|/)((GNU)?[Mm]akefile|Kbuild|Kconfig)[^/]*$|\\.mk$|"
                                 "^scripts/|(^|/)configs/|^arch/[^/]+/tools/";

static bool is_of_other_architecture(const Step *step, const char *file)
{
    return g_str_has_prefix(file, "arch/") && strchr(file + strlen("arch/"), '/') &&
           !g_str_has_prefix(file, intern_printf("arch/%s/", step->after->arch));
}

static bool is_unbuilt(const Step *step, const char *file)
{
    if (g_hash_table_contains(step->after->compiled, file))
        return false;
    if (g_str_has_suffix(file, ".c"))
        return !series_compiles(step->series, file);
    return (g_str_has_suffix(file, ".h") || g_str_has_suffix(file, ".S")) &&
           is_of_other_architecture(step, file);
}

static void remark_on_file(const Step *step, const Change *change)
{
    const char *file = changed_path(change);
    Where where = {.file = file};
    if (text_matches(BUILD_FILE, file))
        remark(step, where,
               "changes the build, which is not run: the commands and the configuration stay "
               "those of the base");
    else if (change->new_path && !change->blob)
        remark(step, where, "is a link, which is not followed");
    else if (change->new_path && is_unbuilt(step, file))
        remark(step, where, "this configuration does not build this file, so it was not checked");
    else if (diff_file(step->diff, change->new_path))
        remark_on_arms(step, diff_file(step->diff, change->new_path));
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
        g_autofree char *text = change->blob ? series_read(step->series, change->new_path) : NULL;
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

void remark_on_stores(const Step *step)
{
    EACH (const StoreResult, store, step->after->stores) {
        const char *turn = store->verdict == VERDICT_UNKNOWN ? turn_to_unknown(step, store) : NULL;
        if (turn)
            remark(step, store->where, "the store in %s() %s: it depends on %s",
                   store->where.function, turn, reason_of(store));
    }
}

/* Such as a rule that goes off because the patch renames what it is about. */
void remark_on_limits(const Step *step)
{
    const GArray *before = step->before->limits, *after = step->after->limits;
    for (unsigned i = 0; i < after->len; i++) {
        const Note *limit = &g_array_index(after, Note, i);
        bool known = false;
        for (unsigned k = 0; k < before->len; k++)
            known |= g_array_index(before, Note, k).text == limit->text;
        if (!known)
            remark(step, limit->where, "from here on, %s", limit->text);
    }
}
