#include "solve/codec.h"

Codec codec_for_writing(GString *out)
{
    return (Codec){.out = out, .numbers = g_hash_table_new(NULL, NULL)};
}

Codec codec_for_reading(const char *in)
{
    return (Codec){.in = in, .texts = g_ptr_array_new()};
}

void codec_clear(Codec *codec)
{
    g_clear_pointer(&codec->texts, g_ptr_array_unref);
    g_clear_pointer(&codec->numbers, g_hash_table_unref);
}

void codec_bytes(Codec *codec, void *bytes, size_t size)
{
    if (codec->out) {
        g_string_append_len(codec->out, bytes, (gssize)size);
    } else {
        memcpy(bytes, codec->in, size);
        codec->in += size;
    }
}

/* Texts are numbered from 1, and each is spelled out where it first comes. */
void codec_text(Codec *codec, const char **text)
{
    uint32_t number = codec->out ? GPOINTER_TO_UINT(g_hash_table_lookup(codec->numbers, *text)) : 0;
    bool is_new = codec->out && *text && !number;
    if (is_new) {
        number = g_hash_table_size(codec->numbers) + 1;
        g_hash_table_insert(codec->numbers, (void *)*text, GUINT_TO_POINTER(number));
    }
    CODEC_VALUE(codec, number);
    if (is_new)
        append_string(codec->out, *text);
    if (codec->out)
        return;
    if (number > codec->texts->len) {
        g_ptr_array_add(codec->texts, (void *)g_intern_string(codec->in));
        codec->in = next_string(codec->in);
    }
    *text = number ? codec->texts->pdata[number - 1] : NULL;
}

unsigned codec_array(Codec *codec, GArray *array)
{
    unsigned length = array->len;
    CODEC_VALUE(codec, length);
    g_array_set_size(array, length);
    return length;
}
