/*
 * Most of a parse goes into what the headers declare, and a file uses little of that. So clang gets
 * the headers with blanks in place of the functions that, by the text, nothing leads to.
 */
#pragma once

#include "front/glossary.h"
#include "ir/ir.h"

/* Remembers the files that it has read, so they must not change while it lives. */
typedef struct Trimmer Trimmer;

Trimmer *trimmer_new(void);
void trimmer_free(Trimmer *trimmer);

/* The path must be interned. */
Glossary *trimmer_read(Trimmer *trimmer, const Files *disk, const char *path);

/*
 * `sources` are the interned paths of a file and of the headers that it may include. Returns a
 * struct CXUnsavedFile for each header with blanks, in which all offsets are those of the real one.
 */
GArray *trim_begin(Trimmer *trimmer, const Files *disk, const GPtrArray *sources);

/*
 * The text does not show every use: a macro may paste a name together, or be precompiled. If the
 * unit or its errors name a function that was blank, returns the headers with that one in place.
 * Otherwise returns NULL.
 */
GArray *trim_less(Trimmer *trimmer, const IrBuilder *unit);
