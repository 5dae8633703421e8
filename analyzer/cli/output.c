#include "cli/cli.h"

#include "base/progress.h"
#include "base/watch.h"
#include "results/baseline.h"

#include <errno.h>
#include <fcntl.h>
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
    if (watched_file_was_read())
        return fail(error, "the report would replace its input %s: write it to another file",
                    options->output);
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

/* In one step, through any link to it, and readable by nobody who could not read it before. */
static bool replace_file(const char *path, const GString *text, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    struct stat old;
    if (!real || stat(real, &old))
        return g_file_set_contents(path, text->str, (gssize)text->len, error);
    g_autofree char *draft = g_strconcat(real, ".XXXXXX", NULL);
    int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    bool keeps_group =
        !fchown(file, old.st_uid, old.st_gid) || !fchown(file, (uid_t)-1, old.st_gid);
    bool done =
        g_file_set_contents_full(draft, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_DURABLE,
                                 0600, error) &&
        ((!fchmod(file, old.st_mode & (keeps_group ? 0777 : 0707)) && !rename(draft, real)) ||
         fail(error, "cannot write %s: %s", path, g_strerror(errno)));
    if (!done)
        unlink(draft);
    close(file);
    return done;
}

Status write_output(const Options *options, const GString *text, GError **error)
{
    progress_clear();
    const char *path = options->output;
    if (watched_file_was_read() && !check_writable(options, error))
        return STATUS_BAD_INPUT;
    /* A device or a pipe cannot be replaced. */
    if (path && (is_file(path) || !g_file_test(path, G_FILE_TEST_EXISTS)))
        return replace_file(path, text, error) ? STATUS_CLEAN : STATUS_INCOMPLETE;
    FILE *stream = path ? fopen(path, "we") : stdout;
    bool written =
        stream && fwrite(text->str, 1, text->len, stream) == text->len && !fflush(stream);
    if (!written)
        fail(error, "cannot write %s: %s", path ? path : "to standard output", g_strerror(errno));
    if (stream && path)
        (void)fclose(stream);
    return written ? STATUS_CLEAN : STATUS_INCOMPLETE;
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
    Status trouble = write_output(options, text, error);
    if (trouble)
        return trouble;
    write_summary(options, results);
    if (results->failures->len)
        return STATUS_INCOMPLETE;
    EACH (const Finding, finding, results->findings)
        if (finding_fails(finding, options->threshold))
            return STATUS_FINDINGS;
    return STATUS_CLEAN;
}

Status deliver_overview(const Options *options, const Model *model, Results *results,
                        GError **error)
{
    Status status = deliver(options, model, results, error);
    return status == STATUS_FINDINGS && !options->fail_on ? STATUS_CLEAN : status;
}
