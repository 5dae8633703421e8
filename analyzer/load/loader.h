/* Decides which files to parse: first those with the vocabulary, then those that are asked for. */
#pragma once

#include "base/budgets.h"
#include "load/parser.h"

typedef struct Loader Loader;

/* Wants the files that have a word of the vocabulary. */
Loader *loader_new(const Build *build, Cache *cache, Index *index, const ParserOptions *options);
void loader_free(Loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)

Index *loader_index(const Loader *loader);
GHashTable *loader_inputs(const Loader *loader);

void loader_want_definition(Loader *loader, const char *function);

/*
 * Wants the files that use a name, also through macros and header functions that are not loaded.
 * Returns false, and wants none, if those that are not loaded yet are more than the budget allows.
 */
bool loader_want_users(Loader *loader, const char *name, Budget budget);
/* Likewise for the files that name a member of this name, of whatever structure, or the
 * record if one is given. */
bool loader_want_member_users(Loader *loader, const char *member, const char *record,
                              Budget budget);
void loader_want_all_users(Loader *loader, const char *name);
/* Wants the files that have the name in their own text, and also one of the others. */
void loader_want_users_of_both(Loader *loader, const char *name, const GPtrArray *others);
/* Wants one file that uses a name, also through any header function. */
void loader_want_a_user(Loader *loader, const char *name);

/* Wants a user of each header function that has the vocabulary and is not loaded. */
void loader_want_header_functions(Loader *loader);

/* Parses what is wanted. The caller frees the array of Parsed, but not its items. */
GPtrArray *loader_run(Loader *loader);
GPtrArray *loader_run_text(Loader *loader, const char *text);
