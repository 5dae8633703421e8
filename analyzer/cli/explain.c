/* pteflow explain, and pteflow ir */
#include "cli/cli.h"

#include <unistd.h>

static Status explain_rule(const Options *options, const char *id, GError **error)
{
    g_autoptr(Model) model = load_model(options, error);
    if (!model)
        return STATUS_BAD_INPUT;
    g_autoptr(GString) text = g_string_new(NULL);
    const Rule *wanted = id ? model_rule(model, id) : NULL;
    if (wanted)
        report_rule(wanted, text);
    for (unsigned i = 0; !wanted && i < model->rules->len; i++) {
        const Rule *rule = model->rules->pdata[i];
        g_string_append_printf(text, "%-22s %s\n", rule->id, rule->summary);
    }
    if (id && !wanted) {
        fail(error, "'%s' is neither FILE:LINE nor a rule. The rules are:\n%s", id,
             g_strchomp(text->str));
        return STATUS_BAD_INPUT;
    }
    return write_output(options, text, error);
}

static const char *file_in_tree(const Build *build, const char *file)
{
    g_autofree char *in_tree = g_canonicalize_filename(file, build->tree),
                    *here = g_canonicalize_filename(file, NULL);
    return build_relative(build, is_file(in_tree) || !is_file(here) ? in_tree : here);
}

static bool refuse_line(const Results *results, Where line, GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    EACH (const StoreResult, store, results->stores)
        if (store->where.file == line.file)
            g_string_append_printf(lines, "%s%u", lines->len ? ", " : "", store->where.line);
    if (!lines->len)
        return fail(error, "%s stores no entry in this configuration", line.file);
    return fail(error, "%s stores no entry on line %u; it does on lines %s", line.file, line.line,
                lines->str);
}

static Status explain_line(const Options *options, const char *file, unsigned number,
                           GError **error)
{
    g_auto(Session) session = {0};
    if (!session_open(&session, options, options->tree ? options->tree : ".", error))
        return STATUS_BAD_INPUT;
    Where line = {.file = file_in_tree(session.build, file), .line = number};
    if (!is_file(intern_printf("%s/%s", session.build->tree, line.file))) {
        fail(error, "there is no file %s in %s", file, session.build->tree);
        return STATUS_BAD_INPUT;
    }
    session.check.explain_file = line.file;
    session.check.explain_line = line.line;
    g_autoptr(Results) results =
        check_build(session.model, session.build, session.cache, &session.check, error);
    if (!results)
        return STATUS_INCOMPLETE;
    add_build_notes(session.build, results);
    g_autoptr(GString) text = g_string_new(NULL);
    TextStyle style = style_for(options, STDOUT_FILENO);
    report_explanations(results, line, &style, text);
    if (!text->len && !results->failures->len) {
        refuse_line(results, line, error);
        return STATUS_BAD_INPUT;
    }
    Status trouble = write_output(options, text, error);
    if (results->failures->len)
        write_summary(options, results);
    return trouble || !results->failures->len ? trouble : STATUS_INCOMPLETE;
}

static Status run_explain(const Options *options, GError **error)
{
    const char *subject = options->operands ? options->operands[0] : NULL;
    g_autoptr(Pattern) place = pattern_printf("^.+?:(\\d{1,9})(?::\\d+)?:?$");
    Match match = {0};
    if (!subject || !pattern_next(place, subject, strlen(subject), &match))
        return explain_rule(options, subject, error);
    g_autofree char *file = g_strndup(subject, match.group_start - 1);
    return explain_line(options, file,
                        (unsigned)g_ascii_strtoull(subject + match.group_start, NULL, 10), error);
}

const Subcommand EXPLAIN_COMMAND = {.name = "explain",
                                    .operands = "[RULE | FILE:LINE]",
                                    .summary =
                                        "Explain a rule, or what each flag of a store can be.",
                                    .details = "Without an argument, lists the rules.",
                                    .most = 1,
                                    .takes = TAKES_TREE_OPTION,
                                    .run = run_explain};

static Status run_ir(const Options *options, GError **error)
{
    g_auto(Session) session = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    if (!session_open(&session, options, options->tree ? options->tree : ".", error) ||
        !print_ir(session.model, session.build, session.cache, &session.check,
                  file_in_tree(session.build, options->operands[0]), options->operands[1], text,
                  error))
        return STATUS_BAD_INPUT;
    return write_output(options, text, error);
}

const Subcommand IR_COMMAND = {.name = "ir",
                               .operands = "FILE [FUNCTION]",
                               .summary = "Print the intermediate code of a C file.",
                               .details =
                                   "This is for work on pteflow itself; the form may change.",
                               .least = 1,
                               .most = 2,
                               .takes = TAKES_TREE_OPTION,
                               .run = run_ir};
