/* pteflow model */
#include "cli/cli.h"

static Status run_model(const Options *given, GError **error)
{
    static const Format FORMATS[] = {{"text", report_model_text}, {"json", report_model_json}};
    Options options = *given;
    options.engines = "flow";
    options.chosen_format = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (g_str_equal(given->chosen_format->name, FORMATS[i].name))
            options.chosen_format = &FORMATS[i];
    if (!options.chosen_format) {
        fail(error, "--format must be text or json here");
        return STATUS_BAD_INPUT;
    }
    g_auto(Session) session = {0};
    if (!session_open(&session, &options, options.operands[0], error))
        return STATUS_BAD_INPUT;
    session.check.describes_model = true;
    g_autoptr(Results) results = session_check(&session, error);
    if (!results)
        return STATUS_INCOMPLETE;
    return deliver_overview(&options, session.model, results, error);
}

const Subcommand MODEL_COMMAND = {
    .name = "model",
    .operands = "TREE",
    .summary = "Say how the model fits a tree, and what its exceptions excuse.",
    .details =
        "Each name, flag, fact, leaf, context and rule is bound, absent (this kernel need not "
        "have it) or\nbroken. The format is text or json.\n\n"
        "Exit status: 0 done, 1 findings (only with --fail-on), 2 bad usage or input, "
        "3 incomplete.",
    .least = 1,
    .most = 1,
    .takes = TAKES_REPORT_OPTIONS,
    .run = run_model};
