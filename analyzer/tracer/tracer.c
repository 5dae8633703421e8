/*
 * pteflow-trace.so, which is preloaded into make and all that it starts. It logs each path that
 * they read, list or look for, so that the cache knows what their result depends on. Where a
 * stranger's C is compiled, it also keeps an #include from reaching the user's other files.
 */
#undef _FORTIFY_SOURCE
#include "tracer/tracer.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* Above those that a shell script names. */
enum { LOG_DESCRIPTOR = 200 };

static int log_file = -1;
static bool is_make;
static char readable[8 * PATH_MAX];

static void note(TraceUse use, int folder, const char *path)
{
    if (log_file < 0 || !path || !*path)
        return;
    int saved = errno;
    char start[PATH_MAX], link[sizeof "/proc/self/fd/2147483647"];
    size_t length = 0;
    if (*path != '/' && folder == AT_FDCWD) {
        length = getcwd(start, sizeof start) ? strlen(start) : 0;
    } else if (*path != '/') {
        (void)snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
        ssize_t size = readlink(link, start, sizeof start);
        length = size < 0 ? 0 : (size_t)size;
    }
    char head[] = {(char)use, is_make || use == TRACE_RUN ? TRACE_BY_MAKE : TRACE_BY_OTHER};
    const struct iovec parts[] = {
        {head, sizeof head}, {start, length}, {"/", length > 0}, {(char *)path, strlen(path) + 1}};
    /* In one write, since all processes share the log. */
    (void)!writev(log_file, parts, sizeof parts / sizeof *parts);
    errno = saved;
}

/* A toolchain keeps its own headers beside its programs. */
static void confine(const char *folders, const char *program)
{
    const char *end = strstr(program, "/lib");
    end = end ? end : strstr(program, "/bin/");
    int size = end ? (int)(end - program) : 0;
    (void)snprintf(readable, sizeof readable, "/dev/null:/usr:%.*s/lib:%.*s/include:%.*s/share:%s",
                   size, program, size, program, size, program, folders);
}

static bool may_read(int folder, const char *path)
{
    char whole[2 * PATH_MAX], real[PATH_MAX];
    if (!*readable || !path)
        return true;
    if (*path != '/' && folder != AT_FDCWD) {
        (void)snprintf(whole, sizeof whole, "/proc/self/fd/%d/%s", folder, path);
        path = whole;
    }
    if (!realpath(path, real))
        return false;
    errno = EACCES;
    for (const char *root = readable; *root && !strstr(real, "/.git/"); root += *root == ':') {
        size_t size = strcspn(root, ":");
        if (!strncmp(real, root, size) && strchr("/", real[size]))
            return true;
        root += size;
    }
    return false;
}

__attribute__((constructor)) static void open_log(void)
{
    const char *path = getenv(TRACE_VARIABLE);
    int opened = path ? open(path, O_WRONLY | O_APPEND) : -1;
    if (opened < 0)
        return;
    log_file = fcntl(opened, F_DUPFD_CLOEXEC, LOG_DESCRIPTOR);
    close(opened);
    is_make = strstr(program_invocation_short_name, "make") != NULL;
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        note(TRACE_RUN, AT_FDCWD, program);
    const char *folders = getenv(READABLE_VARIABLE);
    if (folders && *folders && !is_make)
        confine(folders, program);
}

/* The assembler's name keeps our function apart from the C library's declaration of it. */
#define WRAP(Result, name, parameters, arguments, before)                                          \
    Result traced_##name parameters __asm__(#name);                                                \
    Result traced_##name parameters                                                                \
    {                                                                                              \
        static __typeof__(traced_##name) *real;                                                    \
        if (!real)                                                                                 \
            real = (__typeof__(real))dlsym(RTLD_NEXT, #name);                                      \
        before;                                                                                    \
        return real arguments;                                                                     \
    }

/* Returns whether it is allowed. */
static bool note_open(int folder, const char *path, int flags)
{
    if ((flags & O_ACCMODE) != O_RDONLY)
        return true;
    note(flags & O_DIRECTORY ? TRACE_LIST : TRACE_READ, folder, path);
    return flags & O_DIRECTORY || may_read(folder, path);
}

#define TAKE_MODE                                                                                  \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;  \
    va_end(rest)

#define OPEN(name)                                                                                 \
    WRAP(int, name, (const char *path, int flags, ...), (path, flags, mode), TAKE_MODE;            \
         if (!note_open(AT_FDCWD, path, flags)) return -1)
#define OPEN_AT(name)                                                                              \
    WRAP(int, name, (int folder, const char *path, int flags, ...), (folder, path, flags, mode),   \
         TAKE_MODE;                                                                                \
         if (!note_open(folder, path, flags)) return -1)
#define CHECKED_OPEN(name)                                                                         \
    WRAP(int, name, (const char *path, int flags), (path, flags),                                  \
         if (!note_open(AT_FDCWD, path, flags)) return -1)
#define OPEN_STREAM(name)                                                                          \
    WRAP(FILE *, name, (const char *path, const char *mode), (path, mode),                         \
         if (!note_open(AT_FDCWD, path, *mode == 'r' ? O_RDONLY : O_WRONLY)) return NULL)
#define LOOK(name, Type)                                                                           \
    WRAP(int, name, (const char *path, Type other), (path, other), note(TRACE_LOOK, AT_FDCWD, path))
#define LOOK_AT(name, Type)                                                                        \
    WRAP(int, name, (int folder, const char *path, Type other, int flags),                         \
         (folder, path, other, flags), note(TRACE_LOOK, folder, path))
/* What programs for a C library before 2.33 call. */
#define VERSIONED_LOOK(name)                                                                       \
    WRAP(int, name, (int version, const char *path, void *status), (version, path, status),        \
         note(TRACE_LOOK, AT_FDCWD, path))

OPEN(open)
OPEN(open64)
OPEN_AT(openat)
OPEN_AT(openat64)
CHECKED_OPEN(__open_2)
CHECKED_OPEN(__open64_2)
OPEN_STREAM(fopen)
OPEN_STREAM(fopen64)
LOOK(stat, void *)
LOOK(stat64, void *)
LOOK(lstat, void *)
LOOK(lstat64, void *)
LOOK(access, int)
LOOK(eaccess, int)
LOOK(euidaccess, int)
LOOK_AT(fstatat, void *)
LOOK_AT(fstatat64, void *)
LOOK_AT(faccessat, int)
VERSIONED_LOOK(__xstat)
VERSIONED_LOOK(__xstat64)
VERSIONED_LOOK(__lxstat)
VERSIONED_LOOK(__lxstat64)
WRAP(void *, opendir, (const char *path), (path), note(TRACE_LIST, AT_FDCWD, path))
WRAP(int, statx, (int folder, const char *path, int flags, unsigned mask, void *status),
     (folder, path, flags, mask, status), note(TRACE_LOOK, folder, path))
