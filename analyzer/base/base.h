/* Helpers that every stage shares. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Visits a GPtrArray, including the items that the body appends. */
#define EACH(Type, item, array)                                                                    \
    for (Type *item = NULL, *item##_at = NULL;                                                     \
         (uintptr_t)item##_at < (array)->len &&                                                    \
         (item = (array)->pdata[(uintptr_t)item##_at], true);                                      \
         item##_at = GSIZE_TO_POINTER((uintptr_t)item##_at + 1))

/* Sets *error and returns false. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A formatted string that lives as long as the process; equal strings share one address. */
const char *intern_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Both texts, interned, with the separator if neither is empty. */
const char *join_text(const char *text, const char *separator, const char *more);

/* Appends the item unless the array holds it. Returns whether it was new. */
bool add_unique(GPtrArray *array, const void *item);

/* Finds a word, in any letter case, among the choices for `what`. */
bool choose_word(const char *word, const char *const *choices, const char *what, unsigned *index,
                 GError **error);

/* For g_ptr_array_sort() on strings. */
int compare_strings(const void *a, const void *b);

/* A text file as UTF-8 without its byte order mark and carriage returns. */
char *read_text(const char *path, GError **error);

/* Whether the path is the folder or leads through it, going by their text alone. */
bool path_lies_in(const char *path, const char *folder);
/* Interned, and without "." and "..". */
const char *absolute_path(const char *path, const char *folder);

bool is_file(const char *path);
bool is_directory(const char *path);

/* Deletes a folder and what it holds, without following links. */
void remove_tree(const char *path);

/* For strings that lie one after another, each with its NUL. */
void append_string(GString *strings, const char *string);

static inline const char *next_string(const char *string)
{
    return string + strlen(string) + 1;
}

static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline unsigned lowest_bit(uint64_t mask)
{
    return mask ? (unsigned)__builtin_ctzll(mask) : 64;
}

static inline bool has_bit(uint64_t mask, unsigned bit)
{
    return bit < 64 && (mask >> bit & 1);
}
