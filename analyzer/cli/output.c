#include "cli/cli.h"

#include "base/progress.h"
#include "results/baseline.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TextStyle style_for(const Options *options, int descriptor)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool to_file = descriptor == STDOUT_FILENO && options->output;
    return (TextStyle){!to_file && is_terminal(descriptor) && !(no_colour && *no_colour),
                       options->list_unknown};
}

bool check_writable(const Options *options, GError **error)
{
    if (!options->output)
        return true;
    if (is_directory(options->output))
        return fail(error, "cannot write %s: it is a folder", options->output);
    g_autofree char *folder = g_path_get_dirname(options->output);
    return !access(options->output, W_OK) || !access(folder, W_OK) ||
           fail(error, "cannot write %s: %s", options->output, g_strerror(errno));
}

bool writes_onto(const Options *options, const char *path)
{
    struct stat output, other;
    return !(options->output ? stat(options->output, &output) : fstat(STDOUT_FILENO, &output)) &&
           !stat(path, &other) && S_ISREG(other.st_mode) && output.st_dev == other.st_dev &&
           output.st_ino == other.st_ino;
}

bool write_output(const Options *options, const GString *text, GError **error)
{
    progress_clear();
    const char *path = options->output;
    /* A file is replaced in one step, through any link to it. A device or a pipe cannot be. */
    if (path && (is_file(path) || !g_file_test(path, G_FILE_TEST_EXISTS))) {
        g_autofree char *real = realpath(path, NULL);
        return g_file_set_contents(real ? real : path, text->str, (gssize)text->len, error);
    }
    FILE *stream = path ? fopen(path, "we") : stdout;
    bool written =
        stream && fwrite(text->str, 1, text->len, stream) == text->len && !fflush(stream);
    if (!written)
        fail(error, "cannot write %s: %s", path ? path : "to standard output", g_strerror(errno));
    if (stream && path)
        (void)fclose(stream);
    return written;
}

void write_summary(const Options *options, const Results *results)
{
    g_autoptr(GString) summary = g_string_new(NULL);
    TextStyle style = style_for(options, STDERR_FILENO);
    report_summary(results, &style, summary);
    (void)fputs(summary->str, stderr);
}

Status deliver(const Options *options, const Model *model, Results *results, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    /* A series lists only what it brings in, so it lacks the rest of the baseline anyway. */
    if (options->baseline_run && !results->patches->len)
        baseline_add_missing(options->baseline_run, results);
    Report report = {results, model, style_for(options, STDOUT_FILENO), options->threshold};
    options->chosen_format->write(&report, text);
    if (!write_output(options, text, error))
        return STATUS_INCOMPLETE;
    write_summary(options, results);
    if (results->failures->len)
        return STATUS_INCOMPLETE;
    EACH (const Finding, finding, results->findings)
        if (finding_fails(finding, options->threshold))
            return STATUS_FINDINGS;
    return STATUS_CLEAN;
}
