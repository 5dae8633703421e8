/* A work folder with a repository of its own, and the programs that run in it. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *folder;        /* goes away when pteflow does, however that ends */
    const char *tree;          /* the user's, without links */
    const char *prefix;        /* its path within the user's repository; NULL if there is none */
    const char *no_repository; /* git's reason for that */
    const char *user_index;
    char **own_environment, **both_environment, **user_environment;
} Work;

/* A file that differs between two trees. Strings are interned. */
typedef struct {
    const char *old_path, *new_path; /* NULL for a new file, and for a deleted one */
    const char *blob;                /* the new content; NULL unless that is a regular file */
} Change;

static inline const char *changed_path(const Change *change)
{
    return change->new_path ? change->new_path : change->old_path;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

Work *work_open(const char *tree, GError **error);
void work_close(Work *work);
const char *work_path(const Work *work, const char *name);

/* These return what the program printed. If it fails, its complaint is the error. */
GString *run_program(const char *const *words, const GString *input, GError **error);
/* In our repository, which takes none of the user's settings. */
GString *git_own(const Work *work, const char *const *words, const GString *input, GError **error);
/* Likewise, with the user's objects at hand. Not for writing objects: git would touch those. */
GString *git_both(const Work *work, const char *const *words, const GString *input, GError **error);
/* In the user's repository. Only for commands that write nothing. */
GString *git_user(const Work *work, const char *const *words, GError **error);

/* These take a program's output, or NULL if it failed. */
bool succeeded(GString *output);
const char *first_line(GString *output);

/* Arrays of Change. The first leads from the files in the user's tree to those of the commit. */
GPtrArray *compare_checkout(const Work *work, const char *commit, GError **error);
GPtrArray *compare_trees(const Work *work, const char *from, const char *to, GError **error);

/* The full id of a commit in the user's repository, or NULL. */
const char *find_commit(const Work *work, const char *name);
/* The name of the tree's folder as it is in a commit. */
const char *tree_in_commit(const Work *work, const char *commit);
/* Writes the new contents to work_path(blob). */
bool write_blobs(const Work *work, const GPtrArray *changes, GError **error);
/* Brings a folder of ours, which the index file describes, to the commit. */
bool check_out(const Work *work, const char *commit, const char *folder, const char *index,
               GError **error);
