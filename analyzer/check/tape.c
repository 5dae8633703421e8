#include "check/tape.h"

Tape tape_for_writing(GString *out)
{
    return (Tape){.out = out, .numbers = g_hash_table_new(NULL, NULL)};
}

Tape tape_for_reading(const char *in)
{
    return (Tape){.in = in, .texts = g_ptr_array_new()};
}

void tape_clear(Tape *tape)
{
    g_clear_pointer(&tape->texts, g_ptr_array_unref);
    g_clear_pointer(&tape->numbers, g_hash_table_unref);
}

void tape_bytes(Tape *tape, void *bytes, size_t size)
{
    if (tape->out) {
        g_string_append_len(tape->out, bytes, (gssize)size);
    } else {
        memcpy(bytes, tape->in, size);
        tape->in += size;
    }
}

/* Texts are numbered from 1, and each is spelled out where it first comes. */
void tape_text(Tape *tape, const char **text)
{
    uint32_t number = tape->out ? GPOINTER_TO_UINT(g_hash_table_lookup(tape->numbers, *text)) : 0;
    bool is_new = tape->out && *text && !number;
    if (is_new) {
        number = g_hash_table_size(tape->numbers) + 1;
        g_hash_table_insert(tape->numbers, (void *)*text, GUINT_TO_POINTER(number));
    }
    TAPE(tape, number);
    if (is_new)
        append_string(tape->out, *text);
    if (tape->out)
        return;
    if (number > tape->texts->len) {
        g_ptr_array_add(tape->texts, (void *)g_intern_string(tape->in));
        tape->in = next_string(tape->in);
    }
    *text = number ? tape->texts->pdata[number - 1] : NULL;
}

unsigned tape_array(Tape *tape, GArray *array)
{
    unsigned length = array->len;
    TAPE(tape, length);
    g_array_set_size(array, length);
    return length;
}
