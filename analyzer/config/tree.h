/* The files of a kernel tree as they would be with some of them replaced. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *root;
    GHashTable *replaced; /* interned relative path -> where its content is, or NULL if it goes */
    GHashTable *learned;  /* what conditions.c has worked out, by interned key */
} Tree;

/* It starts with the replacements of `like`, which may be NULL. */
Tree *tree_new(const char *root, const Tree *like);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* NULL if there is no such file, or if the path leads out of the tree. */
char *tree_read(const Tree *tree, const char *path);
/* The sorted, interned paths of what a folder holds. The top one is "". */
GPtrArray *tree_list(const Tree *tree, const char *folder);

/* Interned, and "" for a name at the top. */
const char *parent_folder(const char *path);
const char *last_name(const char *path);
