/* The map: on which machines each store can make a page of an area global, or not global. */
#pragma once

#include "bind/situation.h"

/* The machines on which a store makes a page of an area global, or not global. */
typedef struct {
    Where site;
    unsigned area;
    bool is_global;
    Machines certain, doubtful, open; /* the last are for the callers to tell */
} AreaStore;

/* Returns whether the callers have more to tell. */
bool note_area_stores(const Situation *situation, Where site, GArray *area_stores);
void publish_area_stores(const Analysis *analysis, const Entity *root, const GArray *area_stores,
                         bool callers_cover);
Map *draw_map(const Analysis *analysis);
