/* Zeroed memory that is freed all at once. */
#pragma once

#include "base/base.h"

typedef struct {
    GSList *blocks;
    char *next;
    size_t left;
} Arena;

void *arena_alloc(Arena *arena, size_t size);
void arena_clear(Arena *arena);

#define ARENA_NEW(arena, Type, ...)                                                                \
    ((Type *)memcpy(arena_alloc(arena, sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))
