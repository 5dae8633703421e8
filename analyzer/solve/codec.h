/* Writes values to bytes or reads them back, so that one function can describe a format both ways.
 */
#pragma once

#include "base/base.h"

typedef struct {
    GString *out; /* NULL when reading */
    const char *in;
    GPtrArray *texts;
    GHashTable *numbers; /* of the texts that were written */
} Codec;

Codec codec_for_writing(GString *out);
Codec codec_for_reading(const char *in);
void codec_clear(Codec *codec);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Codec, codec_clear)

void codec_bytes(Codec *codec, void *bytes, size_t size);
#define CODEC_VALUE(codec, value) codec_bytes(codec, &(value), sizeof(value))
/* The text is interned, or NULL. */
void codec_text(Codec *codec, const char **text);
/* The length; an array that is read is grown to it. */
unsigned codec_array(Codec *codec, GArray *array);
