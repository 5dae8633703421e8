/* Files, folders, quilt series and standard input to mails. */
#include "series/input.h"

#include "base/comments.h"
#include "base/pattern.h"
#include "base/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MAX_MEBIBYTES = 256, MAX_BYTES = MAX_MEBIBYTES << 20 };

#define PACKED "(\\.(gz|xz|zst|bz2))?\\z"
static const char PATCH_NAME[] = "(?i)\\.(patch|diff)" PACKED;
static const char MAIL_NAME[] = "(?i)\\.(patch|diff|eml|mbox|mbx)" PACKED;
static const char BACKUP_NAME[] = "(~|\\.(orig|rej|bak))\\z";

/* It and the next stop soon after MAX_BYTES. */
static GString *read_raw(const char *path, GError **error)
{
    int file = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file >= 0 && !fstat(file, &status))
        watch_note_status(&status);
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[1 << 16];
    ssize_t size = -1;
    while (file >= 0 && bytes->len <= MAX_BYTES && (size = read(file, block, sizeof block)) > 0)
        g_string_append_len(bytes, block, size);
    if (size < 0)
        fail(error, "%s", g_strerror(errno));
    if (file >= 0)
        close(file);
    return size < 0 ? NULL : g_steal_pointer(&bytes);
}

static const char *find_unpacker(const GString *bytes)
{
    static const struct {
        const char *magic, *program;
    } PACKERS[] = {{"\x1f\x8b", "gzip"},
                   {"\xfd\x37zXZ", "xz"},
                   {"\x28\xb5\x2f\xfd", "zstd"},
                   {"BZh9", "bzip2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(PACKERS); i++)
        if (g_str_has_prefix(bytes->str, PACKERS[i].magic))
            return PACKERS[i].program;
    return NULL;
}

/* 141 is the status of a program that head has cut off. */
static GString *unpack(const char *program, GString *bytes, GError **error)
{
    g_autoptr(GString) packed = bytes;
    const char *script =
        intern_printf("%s -d | head -c %d || (($? == 141))", program, MAX_BYTES + 1);
    return run_program(
        WORDS("env", "--default-signal=PIPE", "bash", "-o", "pipefail", "-c", script), packed,
        error);
}

static GString *read_bytes(const char *path, GError **error)
{
    g_autoptr(GString) bytes = read_raw(path, error);
    const char *unpacker = bytes && bytes->len <= MAX_BYTES ? find_unpacker(bytes) : NULL;
    if (unpacker)
        bytes = unpack(unpacker, bytes, error);
    if (!bytes || bytes->len <= MAX_BYTES)
        return g_steal_pointer(&bytes);
    fail(error, "it is too large: the limit is %d MiB", MAX_MEBIBYTES);
    return NULL;
}

static bool read_file(const Work *work, const char *path, GPtrArray *mails, GError **error)
{
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    g_autoptr(GString) text = read_bytes(path, error);
    if (text && memchr(text->str, 0, text->len))
        return fail(error, "%s holds NUL bytes: it is binary or UTF-16; save it as UTF-8", name);
    if (text && g_str_has_prefix(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, sizeof BYTE_ORDER_MARK - 1);
    g_autofree char *title = g_path_get_basename(name);
    unsigned first = mails->len;
    if (!text || !read_mailbox(work, text, title, mails, error)) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    for (unsigned i = first; i < mails->len; i++) {
        Mail *mail = mails->pdata[i];
        mail->may_be_fuzzy = text_matches(PATCH_NAME, title);
        mail->is_patch_file = mail->may_be_fuzzy && mails->len == first + 1;
    }
    return true;
}

static bool read_quilt_entry(const Work *work, const char *folder, char **words, GPtrArray *mails,
                             GError **error)
{
    unsigned first = mails->len;
    if (!read_file(work, intern_printf("%s/%s", folder, words[0]), mails, error))
        return false;
    bool has_diff = false;
    for (unsigned i = first; i < mails->len; i++) {
        Mail *mail = mails->pdata[i];
        has_diff |= mail->diff != NULL;
        mail->may_be_fuzzy = true;
        /* The list says that it is a patch, even if it was once sent as number 0. */
        if (mails->len == first + 1)
            mail->subject.total = 0;
        for (char **option = words + 1; *option; option++) {
            if (g_str_equal(*option, "-R"))
                mail->reversed = true;
            else if (text_matches("^-p\\d+$", *option))
                mail->strip = g_intern_string(*option);
            else
                return fail(error, "the option is '%s', but must be -pN or -R", *option);
        }
    }
    return has_diff || fail(error, "%s holds no diff", words[0]);
}

static bool read_quilt(Series *series, const char *path, GPtrArray *mails, GError **error)
{
    series->request.as_given = true;
    g_autofree char *text = read_text(path, error), *folder = g_path_get_dirname(path);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        /* A word that starts with # opens a comment. */
        g_auto(GStrv) words = all_groups("\\G\\s*([^#\\s]\\S*)", lines[i]);
        if (*words && !read_quilt_entry(series->work, folder, words, mails, error)) {
            g_prefix_error(error, "%s:%u: ", path, i + 1);
            return false;
        }
    }
    return true;
}

static bool has_mail_name(const char *path)
{
    return text_matches(MAIL_NAME, path);
}

/* Whatever its name: git format-patch takes any suffix, and MH numbers its mails. */
static bool holds_patch(const char *path)
{
    if (has_mail_name(path))
        return true;
    if (!is_file(path) || text_matches(BACKUP_NAME, path))
        return false;
    g_autoptr(GString) text = read_bytes(path, NULL);
    return text && text_matches("^(Subject: \\[|diff --git |--- .*\\n\\+\\+\\+ )", text->str);
}

static void list_files(const char *folder, bool (*wanted)(const char *path), GPtrArray *paths)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && wanted(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

static bool is_folder_of_patches(const char *path)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_files(path, has_mail_name, paths);
    return paths->len;
}

/* 2.patch comes before 10.patch. */
static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* They hold other versions or alternatives as often as more of the series. */
static void name_subfolders(Series *series, const char *folder)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_files(folder, is_folder_of_patches, paths);
    g_ptr_array_sort(paths, compare_names);
    EACH (const char, path, paths)
        series_note(series, "did not read the patches in the subfolder %s", strrchr(path, '/') + 1);
}

static bool read_folder(Series *series, const char *folder, GPtrArray *mails, GError **error)
{
    const char *list = intern_printf("%s/series", folder);
    if (is_file(list))
        return read_quilt(series, list, mails, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_files(folder, holds_patch, paths);
    list_files(intern_printf("%s/cur", folder), is_file, paths);
    list_files(intern_printf("%s/new", folder), is_file, paths);
    name_subfolders(series, folder);
    g_ptr_array_sort(paths, compare_names);
    EACH (const char, path, paths)
        if (!read_file(series->work, path, mails, error))
            return false;
    return paths->len ||
           fail(error, "%s holds no *.patch file, no quilt series and no Maildir", folder);
}

/* A mailbox, too, may be saved under the name "series". */
static bool is_quilt_series(const char *path)
{
    if (!text_matches("(\\A|[/.])series(\\.conf)?\\z", path) || !is_file(path))
        return false;
    g_autofree char *text = read_text(path, NULL);
    return text && !text_matches("^(Subject:|diff|---) ", text);
}

bool collect_mails(Series *series, GPtrArray *mails, GError **error)
{
    const char *input = series->request.input;
    if (is_directory(input))
        return read_folder(series, input, mails, error);
    return is_quilt_series(input) ? read_quilt(series, input, mails, error)
                                  : read_file(series->work, input, mails, error);
}
