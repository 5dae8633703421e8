/* A mailbox, through git's splitting and decoding and the choice of a series from it. */
#include "fuzz.h"

#include "series/input.h"

static Work *work;

static void close_work(void)
{
    remove_tree(work->folder);
    work_close(work);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    if (!work) {
        work = work_open(ROOT "/testcases/kernel", NULL);
        g_assert(work && !atexit(close_work));
    }
    /* A NUL is refused before the reader sees it. */
    g_autoptr(GString) text = g_string_new_len(bytes, (gssize)strnlen(bytes, size));
    g_autoptr(GPtrArray) mails = g_ptr_array_new_with_free_func(mail_free);
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(Note));
    g_autoptr(GError) error = NULL;
    Series series = {.request.input = "-", .notes = notes};
    g_autoptr(GPtrArray) chosen = read_mailbox(work, text, "fuzzed", mails, &error)
                                      ? choose_mails(&series, mails, &error)
                                      : NULL;
    g_assert(!chosen != !error);
    EACH (const Mail, mail, mails)
        g_assert(mail->origin.subject);
    return 0;
}
