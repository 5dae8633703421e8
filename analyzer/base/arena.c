#include "base/arena.h"

enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = 8 };

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->left) {
        arena->left = MAX(size, BLOCK_SIZE);
        arena->next = g_malloc0(arena->left);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (Arena){0};
}
