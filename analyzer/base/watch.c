#include "base/watch.h"

static struct stat watched;
static bool is_watching;
static _Atomic bool was_read;

void watch_file(const char *path)
{
    is_watching = path && !stat(path, &watched) && S_ISREG(watched.st_mode);
    was_read = false;
}

void watch_note_status(const struct stat *status)
{
    if (is_watching && status->st_dev == watched.st_dev && status->st_ino == watched.st_ino)
        was_read = true;
}

void watch_note_path(const char *path)
{
    struct stat status;
    if (is_watching && !stat(path, &status))
        watch_note_status(&status);
}

bool watched_file_was_read(void)
{
    return was_read;
}
