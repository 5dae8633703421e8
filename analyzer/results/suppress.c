#include "results/suppress.h"

#include "results/directive.h"
#include "results/when.h"

typedef struct {
    Results *results;
    const GPtrArray *rules;
    const char *file;
    const GPtrArray *findings; /* those in the file, by line */
} Scope;

static Finding *complain(const Scope *scope, const Directive *directive, const char *rule,
                         const char *message)
{
    Finding *finding = finding_new();
    finding->rule = g_intern_string(rule);
    finding->engine = g_intern_string(SUPPRESSION_ENGINE);
    finding->where = (Where){scope->file, g_intern_string(""), directive->line, directive->column};
    finding->message = g_intern_string(message);
    finding->when = g_intern_string(WHEN_ALWAYS);
    results_add_finding(scope->results, finding);
    return finding;
}

static void report_bad(const Scope *scope, const Directive *directive, const char *problem)
{
    Finding *finding = complain(scope, directive, BAD_SUPPRESSION,
                                intern_printf("this suppression has no effect: %s", problem));
    finding->severity = SEVERITY_WARNING;
    finding->fix = g_intern_string("write it as /* pteflow-ignore RULE: reason */");
}

static void report_stale(const Scope *scope, const Directive *directive, const char *rule)
{
    Finding *finding =
        complain(scope, directive, STALE_SUPPRESSION,
                 intern_printf("this suppresses nothing: the check found no %s here", rule));
    finding->severity = SEVERITY_NOTE;
    finding->spelling = rule;
    finding->suppression = directive->reason;
    finding->fix = g_intern_string("delete it, unless another configuration or engine needs it");
}

static unsigned first_from(const GPtrArray *findings, unsigned line)
{
    unsigned low = 0, high = findings->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (((const Finding *)findings->pdata[middle])->where.line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool silence(const Scope *scope, const Directive *directive, const char *rule)
{
    bool any = false;
    for (unsigned i = first_from(scope->findings, directive->covered.first);
         i < scope->findings->len; i++) {
        Finding *finding = scope->findings->pdata[i];
        if (finding->where.line > directive->covered.last)
            break;
        if (!g_str_equal(finding->rule, rule))
            continue;
        finding->standing = STANDING_SUPPRESSED;
        finding->suppression = directive->reason;
        any = true;
    }
    return any;
}

/* Where nothing was looked for, finding nothing says nothing about the comment. */
static bool was_checked(const Scope *scope, const Directive *directive)
{
    return !scope->results->failures->len && results_ran(scope->results, "flow") &&
           (!directive->arm.first || compiled_within(scope->results->compiled, scope->file,
                                                     directive->arm.first, directive->arm.last));
}

static void obey(const Scope *scope, const Directive *directive)
{
    if (!directive->rules->len || !*directive->reason) {
        report_bad(scope, directive, "it needs a rule, a colon and a reason");
        return;
    }
    EACH (const char, rule, directive->rules) {
        if (silence(scope, directive, rule))
            continue;
        if (!g_ptr_array_find((GPtrArray *)scope->rules, rule, NULL))
            report_bad(scope, directive, intern_printf("there is no rule '%s'", rule));
        else if (was_checked(scope, directive))
            report_stale(scope, directive, rule);
    }
}

static GPtrArray *findings_of(GHashTable *files, const char *file)
{
    GPtrArray *findings = g_hash_table_lookup(files, file);
    if (!findings)
        g_hash_table_insert(files, (void *)file, findings = g_ptr_array_new());
    return findings;
}

/* File -> its findings, for every file that the check looked into. */
static GHashTable *group_by_file(const Results *results)
{
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (Finding, finding, results->findings)
        if (finding->where.line && finding->where.file)
            g_ptr_array_add(findings_of(files, finding->where.file), finding);
    EACH (const char, file, results->files)
        findings_of(files, file);
    g_autofree void **compiled = g_hash_table_get_keys_as_array(results->compiled, NULL);
    for (void **file = compiled; *file; file++)
        findings_of(files, *file);
    return files;
}

void results_suppress(Results *results, const GPtrArray *rules, SourceReader read,
                      const void *context)
{
    g_autoptr(GHashTable) files = group_by_file(results);
    g_autofree void **names = g_hash_table_get_keys_as_array(files, NULL);
    for (void **file = names; *file; file++) {
        g_autofree char *source = read(context, *file);
        g_autoptr(GArray) directives = find_directives(source ? source : "");
        Scope scope = {results, rules, *file, findings_of(files, *file)};
        for (unsigned i = 0; i < directives->len; i++)
            obey(&scope, &g_array_index(directives, Directive, i));
    }
}
