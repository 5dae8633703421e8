#include "base/progress.h"

#include <stdio.h>
#include <unistd.h>

bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress(const char *format, ...)
{
    if (!is_terminal(STDERR_FILENO))
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    (void)fprintf(stderr, "\r%.79s\033[K", text);
}

void progress_clear(void)
{
    progress("%s", "");
}
