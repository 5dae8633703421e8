/* SARIF 2.1.0, as GitHub takes it. It shows every result as an open alert, whatever its state, so
 * fixed and suppressed findings are left out. */
#include "reports/export.h"

#include "results/json.h"
#include "results/merge.h"

/* The first two are GitHub's. The steps of all results keep the file under its 10 MB, gzipped. */
enum { MAX_RESULTS = 25000, MAX_DESCRIPTION = 1024, MAX_STEPS = 60000, MAX_RELATED = 100 };
/* GitHub shows no more steps of one result than this, and refuses a file for ten times as many. */
enum { MAX_TRACE = 1000 };

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

typedef struct {
    const Report *report;
    json_t *rules, *results, *notifications;
    GHashTable *rule_indexes; /* id -> its index in `rules`, plus 1 */
    bool compared;            /* with a baseline */
    unsigned steps, without_flow;
} Run;

/* Braces would be placeholders, and brackets links. */
static void write_literal(const char *text, GString *out)
{
    for (; *text; text++) {
        if (strchr("{}[]", *text))
            g_string_append_c(out, strchr("{}", *text) ? *text : '\\');
        g_string_append_c(out, *text);
    }
}

static json_t *text_object(const char *text)
{
    return json_pack("{s:o}", "text", text_to_json(text));
}

static json_t *message(const char *text)
{
    g_autoptr(GString) literal = g_string_new(NULL);
    write_literal(text, literal);
    return text_object(literal->str);
}

static json_t *location(Where where, const char *text)
{
    where = place_for_host(where);
    bool outside = g_path_is_absolute(where.file);
    g_autofree char *path = g_uri_escape_string(where.file, "/", false),
                    *uri = g_strconcat(outside ? "file://" : "", path, NULL);
    json_int_t line = where.line, column = where.column;
    return json_pack("{s:{s:{s:s, s:s*}, s:{s:I, s:I, s:I, s:I}}, s:o*}", "physicalLocation",
                     "artifactLocation", "uri", uri, "uriBaseId", outside ? NULL : "%SRCROOT%",
                     "region", "startLine", line, "startColumn", column, "endLine", line,
                     "endColumn", column + 1, "message", text && *text ? message(text) : NULL);
}

static json_t *description(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (g_utf8_strlen(valid, -1) > MAX_DESCRIPTION)
        *g_utf8_offset_to_pointer(valid, MAX_DESCRIPTION) = 0;
    return text_object(valid);
}

/* A stored finding can be of a rule that this installation lacks. */
static json_t *rule_object(const Rule *rule, const Finding *finding)
{
    g_autoptr(GString) help = g_string_new(NULL);
    if (rule)
        report_rule(rule, help);
    else
        g_string_append(help, finding->fix ? finding->fix : finding->message);
    const char *summary = rule ? rule->summary : finding->rule;
    return json_pack("{s:o, s:o, s:o, s:o}", "id", text_to_json(finding->rule), "shortDescription",
                     description(summary), "fullDescription",
                     description(rule && rule->description ? rule->description : summary), "help",
                     text_object(help->str));
}

static json_int_t rule_index(const Run *run, const Finding *finding)
{
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(run->rule_indexes, finding->rule));
    if (!number) {
        json_array_append_new(run->rules,
                              rule_object(model_rule(run->report->model, finding->rule), finding));
        number = json_array_size(run->rules);
        g_hash_table_insert(run->rule_indexes, (void *)finding->rule, GSIZE_TO_POINTER(number));
    }
    return (json_int_t)number - 1;
}

static json_t *flow_step(const Note *note)
{
    const char *text = note->entry ? intern_printf("%s: %s", note->text, note->entry) : note->text;
    return json_pack("{s:o}", "location", location(note->where, text));
}

/* A long trace loses its middle: it starts at the origin and ends at the store. */
static json_t *code_flows(const GArray *trace)
{
    json_t *steps = json_array();
    for (unsigned i = 0; i < trace->len; i++) {
        Note note = g_array_index(trace, Note, i);
        if (i == MAX_TRACE / 2 && trace->len > MAX_TRACE) {
            unsigned skipped = trace->len - MAX_TRACE + 1;
            note.entry = NULL;
            note.text = intern_printf("%u steps are left out; --format json has them", skipped);
            i += skipped - 1;
        }
        json_array_append_new(steps, flow_step(&note));
    }
    return json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", steps);
}

/* A related location is shown only if the message links to it. */
static json_t *related_stores(const GArray *places, GString *text)
{
    json_t *related = json_array();
    for (unsigned i = 0; i < MIN(places->len, MAX_RELATED); i++) {
        Where where = place_for_host(g_array_index(places, Where, i));
        json_t *store = location(where, "the entry is stored");
        json_object_set_new(store, "id", json_integer(i + 1));
        json_array_append_new(related, store);
        g_string_append(text, i ? ", [" : "\nStored at [");
        write_literal(where.file, text);
        g_string_append_printf(text, ":%u](%u)", where.line, i + 1);
    }
    if (places->len > MAX_RELATED)
        g_string_append_printf(text, " and %u more", places->len - MAX_RELATED);
    return related;
}

static void add_result(Run *run, const Entry *entry)
{
    const Finding *finding = entry->finding;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *headline = entry_headline(entry);
    write_literal(headline, text);
    if (finding->fix)
        write_literal(intern_printf("\nFix: %s", finding->fix), text);
    unsigned steps = MIN(finding->trace->len, MAX_TRACE) + MIN(finding->places->len, MAX_RELATED);
    bool fits = run->steps + steps <= MAX_STEPS;
    run->steps += fits ? steps : 0;
    run->without_flow += !fits;
    const char *state = finding->standing == STANDING_OLD ? "unchanged" : "new";
    json_t *related = fits && finding->places->len ? related_stores(finding->places, text) : NULL;
    json_array_append_new(
        run->results,
        json_pack("{s:o, s:I, s:s, s:o, s:[o], s:{s:o}, s:s*, s:o*, s:o*}", "ruleId",
                  text_to_json(finding->rule), "ruleIndex", rule_index(run, finding), "level",
                  SEVERITY_NAMES[finding->severity], "message", text_object(text->str), "locations",
                  location(finding->where, NULL), "partialFingerprints", "pteflow/v1",
                  text_to_json(finding->fingerprint), "baselineState", run->compared ? state : NULL,
                  "codeFlows", fits && finding->trace->len ? code_flows(finding->trace) : NULL,
                  "relatedLocations", related));
}

static void notify(const Run *run, Severity severity, Where where, const char *text)
{
    json_t *places = where.file && *where.file ? json_pack("[o]", location(where, NULL)) : NULL;
    json_array_append_new(run->notifications,
                          json_pack("{s:s, s:o, s:o*}", "level", SEVERITY_NAMES[severity],
                                    "message", message(text), "locations", places));
}

static void notify_each(const Run *run, Severity severity, const GArray *notes)
{
    for (unsigned i = 0; i < notes->len; i++)
        notify(run, severity, g_array_index(notes, Note, i).where,
               g_array_index(notes, Note, i).text);
}

static void add_results(Run *run)
{
    g_autoptr(GArray) entries = rank_findings(run->report->results);
    unsigned live =
        entries->len - results_count_standing(run->report->results, STANDING_SUPPRESSED);
    for (unsigned i = 0; i < MIN(live, MAX_RESULTS); i++)
        add_result(run, &g_array_index(entries, Entry, i));
    if (live > MAX_RESULTS)
        notify(run, SEVERITY_WARNING, (Where){0}, left_out(live - MAX_RESULTS));
    if (run->without_flow)
        notify(run, SEVERITY_WARNING, (Where){0},
               intern_printf("the traces of %s are left out; --format json has them all",
                             counted(run->without_flow, "finding")));
}

/* Without one, the uploader's category applies, which tells the jobs of a matrix apart. */
static json_t *category(const Results *results)
{
    const char *name = configuration_name(results);
    return name ? json_pack("{s:o}", "id", text_to_json(intern_printf("pteflow/%s/", name))) : NULL;
}

void report_sarif(const Report *report, GString *out)
{
    const Results *results = report->results;
    g_autoptr(GHashTable) rule_indexes = g_hash_table_new(g_str_hash, g_str_equal);
    bool compared = results_count_standing(results, STANDING_OLD) ||
                    results_count_standing(results, STANDING_FIXED);
    Run run = {report, json_array(), json_array(), json_array(), rule_indexes, compared, 0, 0};
    notify_each(&run, SEVERITY_ERROR, results->failures);
    notify_each(&run, SEVERITY_NOTE, results->limits);
    add_results(&run);
    json_t *object = json_pack(
        "{s:{s:{s:s, s:s, s:o}}, s:o*, s:s, s:[{s:b, s:o}], s:{s:o}, s:o}", "tool", "driver",
        "name", "pteflow", "version", VERSION, "rules", run.rules, "automationDetails",
        category(results), "columnKind", "unicodeCodePoints", "invocations", "executionSuccessful",
        !results->failures->len, "toolExecutionNotifications", run.notifications, "properties",
        "engines", texts_to_json(results->engines), "results", run.results);
    write_json(
        json_pack("{s:s, s:s, s:[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", object),
        JSON_COMPACT, out);
}
