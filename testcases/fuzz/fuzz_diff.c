#include "fuzz.h"

#include "results/diff.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autofree char *text = g_strndup(bytes, size);
    g_autoptr(Diff) diff = diff_read(text);
    EACH (const DiffFile, file, diff->files) {
        g_assert(!file->lines->len || diff_line(file, 0)->kind == DIFF_HUNK);
        for (unsigned i = 0; i < file->lines->len; i++)
            diff_origin(diff, (Where){file->new_path, .line = diff_line(file, i)->new_line});
    }
    return 0;
}
