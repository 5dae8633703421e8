/* The files as clang sees them: the stand-ins, the job's readable paths, and nothing else. */
#pragma once

#include <jansson.h>

/* The descriptor of a file for -ivfsoverlay, or -1. */
int open_view(const json_t *job);
