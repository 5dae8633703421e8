/* What the caller asks of a check. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *worker; /* the path of pteflow-parse */
    unsigned jobs;
    /* If set, the stores on this line are described bit by bit in Results.explanations. */
    const char *explain_file;
    unsigned explain_line;
    bool map;             /* fills Results.map */
    bool describes_model; /* fills Results.model_parts */
    /* If set, only the stores that lie in it or that its code leads to are counted. */
    const struct Selection *selection;
} CheckOptions;
