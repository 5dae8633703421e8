/* pteflow check --fix: tries each remedy on a stand-in, and checks the tree again. */
#include "cli/engines.h"

#include "base/progress.h"

#include <sys/wait.h>

typedef struct {
    Session *session;
    ExternalRequest request;
    Results *results;
    Results *latest;  /* with the remedies accepted so far, or NULL before the first */
    GPtrArray *fixed; /* Finding */
} Fixing;

static const char *current_path(const Fixing *fixing, const char *file)
{
    return files_actual(cache_files(fixing->session->cache),
                        build_absolute(fixing->session->build, file));
}

static const char *make_diff(const char *file, const char *before, const char *after,
                             GError **error)
{
    const char *old = intern_printf("a/%s", file), *new = intern_printf("b/%s", file);
    const char *command[] = {"diff", "-aup", "--label", old, "--label", new, before, after, NULL};
    g_autofree char *hunks = NULL;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &hunks,
                      NULL, &status, error))
        return NULL;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 1)
        return intern_printf("diff --git %s %s\n%s", old, new, hunks);
    fail(error, "diff failed on %s", file);
    return NULL;
}

static bool has_fingerprint(const Results *results, const char *fingerprint)
{
    EACH (const Finding, finding, results->findings)
        if (finding->fingerprint == fingerprint)
            return true;
    return false;
}

/* By its line, since the fingerprints of like findings are renumbered when one goes. */
static bool still_has(const Results *results, const Finding *finding)
{
    EACH (const Finding, other, results->findings)
        if (other->rule == finding->rule && other->where.file == finding->where.file &&
            other->where.line == finding->where.line)
            return true;
    return false;
}

/* Why the remedy must not be offered, or NULL. */
static const char *objection(const Results *before, const Results *after, const Finding *finding)
{
    if (after->failures->len > before->failures->len || after->limits->len > before->limits->len)
        return "the fixed code could not be checked";
    EACH (const Finding, other, after->findings)
        if (!has_fingerprint(before, other->fingerprint))
            return intern_printf("it would bring a new %s finding", other->rule);
    if (still_has(after, finding) || after->findings->len == before->findings->len)
        return "the finding would stay";
    return NULL;
}

static bool try_remedy(Fixing *fixing, Finding *finding, const char *remedy, GError **error)
{
    Session *session = fixing->session;
    const char *file = finding->where.file, *previous = current_path(fixing, file);
    build_stand_in(session->build, cache_files(session->cache), file, remedy);
    g_autoptr(GError) problem = NULL;
    g_autoptr(Results) after = session_check(session, &problem);
    const char *reason =
        after ? objection(fixing->latest ? fixing->latest : fixing->results, after, finding)
              : problem->message;
    if (reason) {
        build_stand_in(session->build, cache_files(session->cache), file, previous);
        add_note(fixing->results->limits, finding->where,
                 intern_printf("the usual fix for %s is not offered: %s", finding->rule, reason));
        return true;
    }
    g_clear_pointer(&fixing->latest, results_free);
    fixing->latest = g_steal_pointer(&after);
    g_ptr_array_insert(fixing->fixed, 0, finding);
    finding->diff = make_diff(file, previous, remedy, error);
    return finding->diff != NULL;
}

static bool fix_finding(Fixing *fixing, Finding *finding, GError **error)
{
    if (finding->standing != STANDING_NEW ||
        (fixing->latest && !still_has(fixing->latest, finding)))
        return true;
    progress("pteflow: trying a fix in %s", finding->where.file);
    g_autoptr(GError) problem = NULL;
    const char *remedy = external_fix(&fixing->request, finding, &problem);
    if (problem)
        add_note(fixing->results->failures, finding->where,
                 intern_printf("no fix could be made: %s", problem->message));
    return !remedy || try_remedy(fixing, finding, remedy, error);
}

static bool write_patch(const Fixing *fixing, GString *out, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    EACH (const Finding, finding, fixing->fixed)
        add_unique(files, finding->where.file);
    if (files->len)
        write_commit_message(fixing->fixed, fixing->results->arch, out);
    EACH (const char, file, files) {
        const char *diff = make_diff(file, build_absolute(fixing->session->build, file),
                                     current_path(fixing, file), error);
        if (!diff)
            return false;
        g_string_append(out, diff);
    }
    return true;
}

bool fix_findings(Session *session, Results *results, GString *patch, GError **error)
{
    g_autoptr(GPtrArray) fixed = g_ptr_array_new();
    Fixing fixing = {.session = session, .results = results, .fixed = fixed};
    bool done = make_external_request(session, &fixing.request, error);
    /* From the bottom up, so that no remedy moves the line of a finding that is still to come. */
    for (unsigned i = results->findings->len; done && i-- > 0;)
        done = fix_finding(&fixing, results->findings->pdata[i], error);
    g_clear_pointer(&fixing.latest, results_free);
    add_note(results->limits, (Where){0},
             intern_printf("--fix has a checked fix for %u of %s", fixed->len,
                           counted(results_count_standing(results, STANDING_NEW), "finding")));
    return done && write_patch(&fixing, patch, error);
}
