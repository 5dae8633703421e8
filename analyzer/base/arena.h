/* Zeroed memory that is freed all at once. */
#pragma once

#include "base/base.h"

typedef struct {
    GSList *blocks;
    char *next;
    size_t left;
} Arena;

/* For a process that takes and frees much memory, and wants it fast. */
void tune_allocator(void);

void *arena_alloc(Arena *arena, size_t size);
char *arena_text(Arena *arena, const char *text);
void arena_clear(Arena *arena);

#define ARENA_NEW(arena, Type, ...)                                                                \
    ((Type *)memcpy(arena_alloc(arena, sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))
