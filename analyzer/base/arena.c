#include "base/arena.h"

#include <malloc.h>
#include <sys/mman.h>

enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = 8 };

/* Page faults would otherwise be a fifth of the time. So one heap, which never shrinks, on large
 * pages. */
void tune_allocator(void)
{
    enum { RESERVE = 512 << 20, LARGE_PAGE = 2 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    char *volatile reserve = malloc(RESERVE);
    if (reserve)
        madvise(reserve + (-(uintptr_t)reserve & (LARGE_PAGE - 1)), RESERVE - LARGE_PAGE,
                MADV_HUGEPAGE);
    free(reserve);
}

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

char *arena_text(Arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(arena_alloc(arena, size), text, size);
}
