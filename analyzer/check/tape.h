/* Writes values to bytes or reads them back, so that one function can describe a format both ways.
 */
#pragma once

#include "base/base.h"

typedef struct {
    GString *out; /* NULL when reading */
    const char *in;
    GPtrArray *texts;
    GHashTable *numbers; /* of the texts that were written */
} Tape;

Tape tape_for_writing(GString *out);
Tape tape_for_reading(const char *in);
void tape_clear(Tape *tape);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tape, tape_clear)

void tape_bytes(Tape *tape, void *bytes, size_t size);
#define TAPE(tape, value) tape_bytes(tape, &(value), sizeof(value))
/* The text is interned, or NULL. */
void tape_text(Tape *tape, const char **text);
/* The length; an array that is read is grown to it. */
unsigned tape_array(Tape *tape, GArray *array);
