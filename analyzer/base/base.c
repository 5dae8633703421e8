#include "base/base.h"

#include "base/watch.h"

#include <ftw.h>
#include <stdio.h>

bool fail(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error,
                      g_error_new_valist(g_quark_from_static_string("pteflow"), 0, format, args));
    va_end(args);
    return false;
}

const char *intern_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return g_intern_string(text);
}

const char *join_text(const char *text, const char *separator, const char *more)
{
    return intern_printf("%s%s%s", text, *text && *more ? separator : "", more);
}

bool add_unique(GPtrArray *array, const void *item)
{
    if (g_ptr_array_find(array, item, NULL))
        return false;
    g_ptr_array_add(array, (void *)item);
    return true;
}

bool choose_word(const char *word, const char *const *choices, const char *what, unsigned *index,
                 GError **error)
{
    for (*index = 0; choices[*index]; ++*index)
        if (!g_ascii_strcasecmp(word, choices[*index]))
            return true;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return fail(error, "%s is '%s', but must be one of: %s", what, word, all);
}

int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *read_text(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    watch_note_path(path);
    if (!g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    if (memchr(bytes, 0, size)) {
        fail(error, "%s holds NUL bytes: it is binary or UTF-16; save it as UTF-8", path);
        return NULL;
    }
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
    char *to = valid;
    for (const char *from = valid + (g_str_has_prefix(valid, "\xEF\xBB\xBF") ? 3 : 0); *from;
         from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    *to = '\0';
    return g_steal_pointer(&valid);
}

bool path_lies_in(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (!path[length] || path[length] == '/');
}

const char *absolute_path(const char *path, const char *folder)
{
    g_autofree char *whole = g_canonicalize_filename(path, folder);
    return g_intern_string(whole);
}

bool is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool is_directory(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void append_string(GString *strings, const char *string)
{
    g_string_append(strings, string ? string : "");
    g_string_append_c(strings, '\0');
}
