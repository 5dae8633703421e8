/* Tells whether the run reads one particular file, under whatever name: the one that its report is
 * to replace. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* Call it while there is one thread. It forgets the reads so far. */
void watch_file(const char *path);
void watch_note_status(const struct stat *status);
void watch_note_path(const char *path);
bool watched_file_was_read(void);
