#include "load/pool.h"

#include "base/cores.h"
#include "base/progress.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A kernel file parses in about a second. */
enum { JOB_SECONDS = 300, POLL_MILLISECONDS = 1000 };

typedef struct {
    GPid process;
    FILE *requests, *answers;
    Job *job;
    int64_t deadline;
} Worker;

struct Pool {
    const char *program;
    GQueue jobs; /* not yet assigned */
    unsigned size, started;
    Worker workers[];
};

int64_t job_seconds(void)
{
    const char *text = g_getenv("PTEFLOW_ENGINE_TIMEOUT");
    int64_t seconds = JOB_SECONDS;
    if (text)
        g_ascii_string_to_signed(text, 10, 1, INT_MAX, &seconds, NULL);
    return seconds;
}

Pool *pool_new(const char *program, unsigned size)
{
    Pool *pool = g_malloc0(sizeof(Pool) + size * sizeof(Worker));
    pool->program = program;
    pool->size = size;
    return pool;
}

/* Returns how the worker ended. */
static const char *stop(Worker *worker, bool by_force)
{
    int status = 0;
    (void)fclose(worker->requests);
    if (by_force)
        kill(worker->process, SIGKILL);
    waitpid(worker->process, &status, 0);
    (void)fclose(worker->answers);
    worker->process = 0;
    if (WIFSIGNALED(status))
        return intern_printf("the parser died of signal %d (%s)", WTERMSIG(status),
                             g_strsignal(WTERMSIG(status)));
    return intern_printf("the parser exited with status %d", WEXITSTATUS(status));
}

void pool_free(Pool *pool)
{
    for (unsigned i = 0; i < pool->size; i++)
        if (pool->workers[i].process)
            stop(&pool->workers[i], false);
    g_free(pool);
}

static void assign(Pool *pool, Worker *worker, Job *job)
{
    pool->started++;
    progress("pteflow: parsing %u/%u %s", pool->started, pool->started + pool->jobs.length,
             job->label);
    if (!worker->process) {
        g_autoptr(GError) error = NULL;
        int input = -1, output = -1;
        if (!g_spawn_async_with_pipes(NULL, (char *[]){(char *)pool->program, NULL}, NULL,
                                      G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &worker->process,
                                      &input, &output, NULL, &error)) {
            job->failure = g_intern_string(error->message);
            return;
        }
        worker->requests = fdopen(input, "w");
        worker->answers = fdopen(output, "r");
    }
    worker->job = job;
    worker->deadline = g_get_monotonic_time() + job_seconds() * G_USEC_PER_SEC;
    /* If the worker is gone, reading its answer will tell. */
    (void)fprintf(worker->requests, "%s\n", job->request);
    (void)fflush(worker->requests);
}

static void collect(Worker *worker, bool has_answer)
{
    g_autofree char *line = NULL;
    size_t room = 0;
    if (!has_answer) {
        stop(worker, true);
        worker->job->failure =
            intern_printf("the parser gave no answer in %d seconds", (int)job_seconds());
    } else if (getline(&line, &room, worker->answers) <= 0) {
        worker->job->failure = stop(worker, false);
    } else if (*g_strchomp(line)) {
        worker->job->failure = g_intern_string(line);
    }
    worker->job = NULL;
}

/* Returns how many workers are busy. */
static unsigned assign_jobs(Pool *pool)
{
    unsigned busy = 0;
    for (Worker *worker = pool->workers; worker < pool->workers + pool->size; worker++) {
        while (!worker->job && pool->jobs.length)
            assign(pool, worker, g_queue_pop_head(&pool->jobs));
        busy += worker->job != NULL;
    }
    return busy;
}

void pool_add(Pool *pool, Job *job)
{
    g_queue_push_tail(&pool->jobs, job);
    cores_use(1 + assign_jobs(pool));
}

void pool_finish(Pool *pool)
{
    g_autofree struct pollfd *waits = g_new0(struct pollfd, pool->size);
    for (unsigned busy; (busy = assign_jobs(pool));) {
        cores_use(busy);
        for (unsigned i = 0; i < pool->size; i++) {
            const Worker *worker = &pool->workers[i];
            waits[i] = (struct pollfd){worker->job ? fileno(worker->answers) : -1, POLLIN, 0};
        }
        poll(waits, pool->size, POLL_MILLISECONDS);
        for (unsigned i = 0; i < pool->size; i++) {
            Worker *worker = &pool->workers[i];
            if (worker->job && (waits[i].revents || g_get_monotonic_time() > worker->deadline))
                collect(worker, waits[i].revents != 0);
        }
    }
    cores_use(1);
    pool->started = 0;
}
