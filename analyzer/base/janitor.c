/*
 * A signal handler can do little, and SIGKILL runs none. So the work is left to a child, which
 * collects paths from a pipe until that is closed or an empty path says that a signal has come.
 */
#include "base/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, POLLS_BEFORE_FORCE = 200, MOST_POLLS = 500 };

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static pid_t janitor;
static int lifeline = -1;
static pthread_t working_thread, helper;
static _Atomic bool is_finished, has_helper;

typedef struct {
    pid_t id, parent;
    uint64_t started;
} Process;

/* False for one that has ended. */
static bool read_process(const char *id, Process *process)
{
    enum { STATE = 1, PARENT = 2, START_TIME = 20 }; /* the fields of proc(5) after the name */
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", id), *line = NULL;
    if (!g_file_get_contents(path, &line, NULL, NULL) || !strchr(line, ')'))
        return false;
    g_auto(GStrv) fields = g_strsplit(strrchr(line, ')'), " ", -1);
    if (g_strv_length(fields) <= START_TIME || *fields[STATE] == 'Z')
        return false;
    *process = (Process){.id = (pid_t)g_ascii_strtoll(line, NULL, 10),
                         .parent = (pid_t)g_ascii_strtoll(fields[PARENT], NULL, 10),
                         .started = g_ascii_strtoull(fields[START_TIME], NULL, 10)};
    return true;
}

/* For ids given out in one clock tick. They wrap around, by default at 32768 or later. */
static bool is_later_id(pid_t id, pid_t other)
{
    enum { HALF_RANGE = 16384 };
    return (id > other) == (abs(id - other) < HALF_RANGE);
}

/* A child that is older than the janitor is the shell's, as in `pteflow ... > >(tee log)`. */
static bool is_younger_sibling(const Process *process, const Process *self)
{
    return process->parent == self->parent &&
           (process->started == self->started ? is_later_id(process->id, self->id)
                                              : process->started > self->started);
}

/* Returns whether any is left. Each is asked once, so that make can delete a half-made target. */
static bool signal_siblings(const Process *self, GHashTable *asked, bool by_force)
{
    g_autoptr(GDir) all = g_dir_open("/proc", 0, NULL);
    bool any = false;
    for (const char *id; all && (id = g_dir_read_name(all));) {
        Process process;
        if (!g_ascii_isdigit(*id) || !read_process(id, &process) ||
            !is_younger_sibling(&process, self))
            continue;
        any = true;
        if (g_hash_table_add(asked, g_strdup(id)) || by_force)
            kill(process.id, by_force ? SIGKILL : SIGTERM);
    }
    return any;
}

/* Their orphans fall to our parent, and so get their turn. */
static void end_siblings(pid_t parent)
{
    Process self;
    if (!read_process("self", &self) || self.parent != parent)
        return;
    g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* One search can pass a process just before it is orphaned, and find its parent gone. */
    for (unsigned poll = 0, empty = 0; poll < MOST_POLLS && empty < 2; poll++) {
        empty = signal_siblings(&self, asked, poll >= POLLS_BEFORE_FORCE) ? 0 : empty + 1;
        g_usleep(POLL_MICROSECONDS);
    }
}

static void serve(FILE *stream, pid_t parent)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autofree char *path = NULL;
    size_t room = 0;
    for (ssize_t size; (size = getdelim(&path, &room, '\0', stream)) > 0 && !path[size - 1];) {
        if (!*path) {
            end_siblings(parent);
            break;
        }
        g_ptr_array_add(folders, (void *)g_intern_string(path));
    }
    (void)fclose(stream);
    EACH (const char, folder, folders)
        remove_tree(folder);
}

bool janitor_start(GError **error)
{
    int ends[2];
    pid_t parent = getpid();
    if (pipe2(ends, O_CLOEXEC) || (janitor = fork()) < 0)
        return fail(error, "cannot start a process: %s", g_strerror(errno));
    if (!janitor) {
        /* These may be sent to every process of our name. */
        for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++)
            (void)signal(ENDING_SIGNALS[i], SIG_IGN);
        close(ends[1]);
        FILE *orders = fdopen(ends[0], "r");
        if (orders)
            serve(orders, parent);
        _exit(0);
    }
    /* Out of reach of Ctrl-C. The child cannot see to that: it may not have run by then. */
    setpgid(janitor, janitor);
    close(ends[0]);
    lifeline = ends[1];
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return true;
}

void remove_at_exit(const char *folder)
{
    /* If the janitor was killed, there is nobody else to tell. */
    G_GNUC_UNUSED ssize_t written = write(lifeline, folder, strlen(folder) + 1);
}

static void on_signal(int number)
{
    if (!is_finished && !pthread_equal(pthread_self(), working_thread)) {
        pthread_kill(working_thread, number);
        /* It must start no program and write no file while the janitor works. */
        while (has_helper && pthread_equal(pthread_self(), helper))
            pause();
        return;
    }
    if (has_helper)
        pthread_kill(helper, number);
    remove_at_exit("");
    waitpid(janitor, NULL, 0);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void janitor_watch_thread(void)
{
    working_thread = pthread_self();
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    sigfillset(&action.sa_mask);
    /* Under nohup, one is meant to be ignored. */
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++)
        if (!sigaction(ENDING_SIGNALS[i], NULL, &before) && before.sa_handler != SIG_IGN)
            sigaction(ENDING_SIGNALS[i], &action, NULL);
}

void janitor_watch_helper(bool helps)
{
    helper = pthread_self();
    has_helper = helps;
}

void janitor_finish(void)
{
    close(lifeline);
    lifeline = -1;
    waitpid(janitor, NULL, 0);
    is_finished = true;
}
