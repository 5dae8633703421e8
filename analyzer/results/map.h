/* What can be global, by address area and machine. Strings are interned. */
#pragma once

#include "base/base.h"

typedef enum { GLOBAL_NEVER, GLOBAL_MAY, GLOBAL_ALWAYS, GLOBAL_UNKNOWN } Globality;
extern const char *const GLOBALITY_NAMES[];

typedef struct {
    const char *name, *description;
} MapMachine;

typedef struct {
    Globality global;
    GArray *stores; /* Note: the stores that decide it, each with what it does */
} MapCell;

typedef struct {
    const char *name, *description;
    bool user_visible; /* the user page tables map it, or a part of it, under isolation */
    GArray *cells;     /* MapCell, one for each machine */
} MapArea;

typedef struct {
    GArray *machines; /* MapMachine */
    GArray *areas;    /* MapArea, from low addresses to high ones */
    bool is_subject;  /* the command asked for the map, so a page opens on it */
} Map;

Map *map_new(void);
Map *map_copy(const Map *map);
void map_free(Map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Map, map_free)

/* Appends an area with an empty cell for each machine. The pointer holds until the next call. */
MapArea *map_add_area(Map *map, const char *name, const char *description, bool user_visible);

static inline MapCell *map_cell(const MapArea *area, unsigned machine)
{
    return &g_array_index(area->cells, MapCell, machine);
}
