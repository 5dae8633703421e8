/* JUnit XML: a test case for each finding, which fails if the finding fails the run. */
#include "reports/export.h"

#include "results/merge.h"

/* GitLab reads no file of 30 MB or more. */
enum { MAX_BYTES = 25 * 1000 * 1000 };

typedef enum { PASSED, FAILURE, ERROR, SKIPPED, OUTCOME_COUNT } Outcome;
static const char *const ELEMENTS[] = {"system-out", "failure", "error", "skipped"};

typedef struct {
    GString *cases;
    unsigned counts[OUTCOME_COUNT];
} Suite;

typedef struct {
    Outcome outcome;
    const char *group, *name, *file, *message, *text;
} TestCase;

/* XML has no way to write most control characters, not even as references. */
static void write_escaped(const char *text, GString *out)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if ((character < ' ' && character != '\n') || character == 0xFFFE || character == 0xFFFF)
            g_string_append_printf(out, "\\x%02x", character);
        else if (character < 128 && strchr("<>&\"", *at))
            g_string_append_printf(out, "&#%u;", character);
        else
            g_string_append_unichar(out, character);
    }
}

static void write_attribute(const char *name, const char *value, GString *out)
{
    if (!value || !*value)
        return;
    g_string_append_printf(out, " %s=\"", name);
    write_escaped(value, out);
    g_string_append_c(out, '"');
}

static void add_case(Suite *suite, TestCase test)
{
    GString *out = suite->cases;
    suite->counts[test.outcome]++;
    g_string_append(out, "  <testcase");
    write_attribute("classname", test.group, out);
    write_attribute("name", test.name, out);
    write_attribute("file", test.file, out);
    g_string_append_printf(out, ">\n   <%s", ELEMENTS[test.outcome]);
    write_attribute("message", test.message, out);
    g_string_append_c(out, '>');
    write_escaped(test.text, out);
    g_string_append_printf(out, "</%s>\n  </testcase>\n", ELEMENTS[test.outcome]);
}

static void add_finding(Suite *suite, const Report *report, const Entry *entry)
{
    const Finding *finding = entry->finding;
    g_autoptr(GString) text = g_string_new(NULL);
    write_finding(finding, &(TextStyle){0}, text);
    /* The name identifies the case from run to run, so it has no line; equal ones are dropped. */
    const char *function = finding->where.function;
    g_autofree char *name = g_strdup_printf("%s %s", function && *function ? function : "finding",
                                            finding->fingerprint),
                    *headline = entry_headline(entry);
    add_case(suite, (TestCase){finding_fails(finding, report->threshold) ? FAILURE : SKIPPED,
                               finding->rule, name, finding->where.file, headline, text->str});
}

static void add_run(Suite *suite, const Results *results)
{
    g_autoptr(GString) summary = g_string_new(NULL);
    report_summary(results, &(TextStyle){0}, summary);
    bool failed = results->failures->len;
    add_case(suite, (TestCase){failed ? ERROR : PASSED, "pteflow", "the check is complete", NULL,
                               failed ? "the check is incomplete" : NULL, summary->str});
}

void report_junit(const Report *report, GString *out)
{
    g_autoptr(GArray) entries = rank_findings(report->results);
    g_autoptr(GString) cases = g_string_new(NULL);
    Suite suite = {cases, {0}};
    add_run(&suite, report->results);
    unsigned written = 0;
    for (; written < entries->len && cases->len < MAX_BYTES; written++)
        add_finding(&suite, report, &g_array_index(entries, Entry, written));
    if (written < entries->len) {
        const char *text = left_out(entries->len - written);
        add_case(&suite,
                 (TestCase){SKIPPED, "pteflow", "all findings are listed", NULL, text, text});
    }
    const unsigned *counts = suite.counts;
    g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite");
    const char *name = configuration_name(report->results);
    write_attribute("name", name ? intern_printf("pteflow %s", name) : "pteflow", out);
    g_string_append_printf(out,
                           " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n"
                           "%s </testsuite>\n</testsuites>\n",
                           counts[PASSED] + counts[FAILURE] + counts[ERROR] + counts[SKIPPED],
                           counts[FAILURE], counts[ERROR], counts[SKIPPED], cases->str);
}
