#include "results/compiled.h"

CompiledLines *compiled_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_byte_array_unref);
}

GByteArray *compiled_file(CompiledLines *lines, const char *file)
{
    GByteArray *bits = g_hash_table_lookup(lines, file);
    if (!bits)
        g_hash_table_insert(lines, (void *)g_intern_string(file), bits = g_byte_array_new());
    return bits;
}

void compiled_add(GByteArray *file, unsigned line)
{
    while (file->len <= line / 8)
        g_byte_array_append(file, (const uint8_t[]){0}, 1);
    file->data[line / 8] |= (uint8_t)(1U << line % 8);
}

bool compiled_within(CompiledLines *lines, const char *file, unsigned first, unsigned last)
{
    const GByteArray *bits = g_hash_table_lookup(lines, file);
    for (unsigned line = first; bits && line <= last && line / 8 < bits->len; line++)
        if (has_bit(bits->data[line / 8], line % 8))
            return true;
    return false;
}
