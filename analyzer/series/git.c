#include "series/git.h"

#include "base/janitor.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Without a walk over the descriptors GLib need not fork, which is slow in a large process. */
static const GSpawnFlags SPAWN =
    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;

/* They outrank any .gitattributes, so that a series can neither convert nor hide a file. */
static const char ATTRIBUTES[] = "* -text -eol -ident -filter -working-tree-encoding !diff\n"
                                 "*.[ch] diff=cpp\n";

static const char INDEX_COPY[] = "checkout-index";

static int memory_file(const GString *content)
{
    int file = memfd_create("pteflow", MFD_CLOEXEC);
    if (file < 0 || !content ||
        pwrite(file, content->str, content->len, 0) == (ssize_t)content->len)
        return file;
    close(file);
    return -1;
}

static GString *take_content(int file)
{
    GString *content = g_string_new(NULL);
    char block[1 << 16];
    for (ssize_t size = 0; (size = pread(file, block, sizeof block, (off_t)content->len)) > 0;)
        g_string_append_len(content, block, size);
    close(file);
    return content;
}

static GString *run(const char *const *start, const char *const *words, char **environment,
                    const GString *input, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)start);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    int in = memory_file(input), out = memory_file(NULL), err = memory_file(NULL), status = 0;
    GPid child = 0;
    bool ran = (MIN(in, MIN(out, err)) >= 0 ||
                fail(error, "cannot run %s: %s", *command, g_strerror(errno))) &&
               g_spawn_async_with_fds(NULL, command, environment, SPAWN, NULL, NULL, &child, in,
                                      out, err, error);
    if (ran)
        waitpid(child, &status, 0);
    if (in >= 0)
        close(in);
    g_autoptr(GString) output = take_content(out), complaint = take_content(err);
    if (!ran || !status)
        return ran ? g_steal_pointer(&output) : NULL;
    g_string_replace(complaint, "error: ", "", 0);
    g_string_replace(complaint, "fatal: ", "", 0);
    g_auto(GStrv) lines = g_strsplit(g_strstrip(complaint->str), "\n", -1);
    g_autofree char *line = g_strjoinv("; ", lines);
    fail(error, "%s", *line ? line : intern_printf("%s failed", *command));
    return NULL;
}

GString *run_program(const char *const *words, const GString *input, GError **error)
{
    return run(WORDS(*words), words + 1, NULL, input, error);
}

static GString *run_git(const Work *work, char **environment, const char *const *words,
                        const GString *input, GError **error)
{
    return run(WORDS("git", "-C", work->folder, "--git-dir", work_path(work, "git"),
                     "--literal-pathspecs", "-c", "core.quotePath=false", "-c",
                     "core.compression=0"),
               words, environment, input, error);
}

GString *git_own(const Work *work, const char *const *words, const GString *input, GError **error)
{
    return run_git(work, work->own_environment, words, input, error);
}

GString *git_both(const Work *work, const char *const *words, const GString *input, GError **error)
{
    return run_git(work, work->both_environment, words, input, error);
}

GString *git_user(const Work *work, const char *const *words, GError **error)
{
    return run(WORDS("git", "-C", work->tree, "-c", "core.fsmonitor=false", "-c",
                     "core.hooksPath=/dev/null", "-c", "core.splitIndex=false"),
               words, work->user_environment, NULL, error);
}

bool succeeded(GString *output)
{
    if (output)
        g_string_free(output, true);
    return output != NULL;
}

const char *first_line(GString *output)
{
    g_autoptr(GString) text = output;
    return text ? intern_printf("%.*s", (int)strcspn(text->str, "\n"), text->str) : NULL;
}

const char *work_path(const Work *work, const char *name)
{
    return intern_printf("%s/%s", work->folder, name);
}

const char *find_commit(const Work *work, const char *name)
{
    const char *commit = intern_printf("%s^{commit}", name);
    return work->prefix
               ? first_line(git_user(
                     work, WORDS("rev-parse", "--verify", "--end-of-options", commit), NULL))
               : NULL;
}

const char *tree_in_commit(const Work *work, const char *commit)
{
    return intern_printf("%s:%s", commit, work->prefix);
}

/* A hook's variables would lead git to another repository or index. */
static char **environment_without_git(const char *kept)
{
    char **environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "GIT_") && !g_str_has_prefix(*name, kept))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

static bool make_repository(Work *work, GError **error)
{
    g_autoptr(GError) absent = NULL;
    g_autoptr(GString) answer =
        git_user(work,
                 WORDS("rev-parse", "--show-object-format", "--path-format=absolute", "--git-path",
                       "objects", "--git-path", "index", "--show-prefix"),
                 &absent);
    g_auto(GStrv) facts = g_strsplit(answer ? answer->str : "sha1", "\n", -1);
    if (!succeeded(git_own(work, WORDS("init", "--bare", "--template=", "--object-format", *facts),
                           NULL, error)))
        return false;
    g_mkdir_with_parents(work_path(work, "git/info"), 0700);
    work->both_environment = g_strdupv(work->own_environment);
    if (g_strv_length(facts) > 3) {
        work->prefix = g_intern_string(facts[3]);
        work->both_environment =
            g_environ_setenv(work->both_environment, "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                             intern_printf("\"%s\"", facts[1]), true);
        work->user_index = g_intern_string(facts[2]);
        work->user_environment = g_environ_setenv(work->user_environment, "GIT_INDEX_FILE",
                                                  work_path(work, INDEX_COPY), true);
    }
    work->no_repository = absent ? g_intern_string(absent->message) : "it has no work tree";
    return g_file_set_contents(work_path(work, "git/info/attributes"), ATTRIBUTES, -1, error);
}

Work *work_open(const char *tree, GError **error)
{
    g_autofree char *real = realpath(tree, NULL);
    if (!real) {
        fail(error, "%s: %s", tree, g_strerror(errno));
        return NULL;
    }
    g_autofree char *made = g_dir_make_tmp("pteflow-series-XXXXXX", error);
    if (!made)
        return NULL;
    g_autofree char *folder = g_canonicalize_filename(made, NULL);
    remove_at_exit(folder);
    char **own = environment_without_git("GIT_EXEC_PATH");
    own = g_environ_setenv(own, "GIT_CONFIG_GLOBAL", "/dev/null", true);
    Work *work = g_new(Work, 1);
    *work = (Work){.folder = g_intern_string(folder),
                   .tree = g_intern_string(real),
                   .own_environment = g_environ_setenv(own, "GIT_CONFIG_NOSYSTEM", "1", true),
                   .user_environment = environment_without_git("GIT_CONFIG_")};
    if (!make_repository(work, error))
        g_clear_pointer(&work, work_close);
    return work;
}

void work_close(Work *work)
{
    g_strfreev(work->own_environment);
    g_strfreev(work->both_environment);
    g_strfreev(work->user_environment);
    g_free(work);
}

/* Each record is ":MODE MODE BLOB BLOB STATUS", a path, and for a rename a second one. */
static GPtrArray *read_changes(GString *output)
{
    g_autoptr(GString) raw = output;
    if (!raw)
        return NULL;
    GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = raw->str; at < raw->str + raw->len; at += strlen(at) + 1) {
        g_auto(GStrv) fields = g_strsplit(at, " ", -1);
        char status = *fields[4];
        const char *first = at += strlen(at) + 1;
        if (status == 'R')
            at += strlen(at) + 1;
        Change change = {status == 'A' ? NULL : g_intern_string(first),
                         status == 'D' ? NULL : g_intern_string(at),
                         g_str_has_prefix(fields[1], "100") ? g_intern_string(fields[3]) : NULL};
        g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
    }
    return changes;
}

GPtrArray *compare_checkout(const Work *work, const char *commit, GError **error)
{
    /* Git refreshes the index as it compares, so it gets a copy, with the times that it goes by. */
    if (!succeeded(run_program(WORDS("cp", "-p", work->user_index, work_path(work, INDEX_COPY)),
                               NULL, error)))
        return NULL;
    return read_changes(git_user(work,
                                 WORDS("-c", "diff.autoRefreshIndex=true", "diff", "-R", "--raw",
                                       "-z", "--no-abbrev", "--no-renames", "--relative",
                                       "--ignore-submodules", commit, "--"),
                                 error));
}

GPtrArray *compare_trees(const Work *work, const char *from, const char *to, GError **error)
{
    return read_changes(
        git_both(work, WORDS("diff-tree", "-r", "-M", "-z", from, to), NULL, error));
}

bool write_blobs(const Work *work, const GPtrArray *changes, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    EACH (const Change, change, changes)
        if (change->blob)
            g_string_append_printf(names, "%s\n", change->blob);
    g_autoptr(GString) all =
        git_both(work, WORDS("cat-file", "--batch=%(objectsize)"), names, error);
    if (!all)
        return false;
    char *next = all->str;
    EACH (const Change, change, changes) {
        if (!change->blob)
            continue;
        gssize size = (gssize)strtoul(next, &next, 10);
        if (*next != '\n')
            return fail(error, "the repository lacks %s as blob %s", change->new_path,
                        change->blob);
        if (!g_file_set_contents_full(work_path(work, change->blob), next + 1, size,
                                      G_FILE_SET_CONTENTS_NONE, 0600, error))
            return false;
        next += size + 2;
    }
    return true;
}

bool check_out(const Work *work, const char *commit, const char *folder, const char *index,
               GError **error)
{
    g_auto(GStrv) environment =
        g_environ_setenv(g_strdupv(work->both_environment), "GIT_INDEX_FILE", index, true);
    return succeeded(run_git(work, environment,
                             WORDS("-C", folder, "--work-tree=.", "read-tree", "--reset", "-u",
                                   tree_in_commit(work, commit)),
                             NULL, error));
}
