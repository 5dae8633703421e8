#include "results/results.h"

const char *const GLOBALITY_NAMES[] = {"never", "may", "always", "unknown", NULL};

static void cell_clear(void *cell)
{
    g_array_unref(((MapCell *)cell)->stores);
}

static void area_clear(void *area)
{
    g_array_unref(((MapArea *)area)->cells);
}

Map *map_new(void)
{
    Map *map = g_new(Map, 1);
    *map = (Map){.machines = g_array_new(false, false, sizeof(MapMachine)),
                 .areas = g_array_new(false, false, sizeof(MapArea))};
    g_array_set_clear_func(map->areas, area_clear);
    return map;
}

void map_free(Map *map)
{
    g_array_unref(map->machines);
    g_array_unref(map->areas);
    g_free(map);
}

MapArea *map_add_area(Map *map, const char *name, const char *description, bool user_visible)
{
    MapArea area = {name, description, user_visible, g_array_new(false, false, sizeof(MapCell))};
    g_array_set_clear_func(area.cells, cell_clear);
    for (unsigned i = 0; i < map->machines->len; i++) {
        MapCell cell = {GLOBAL_UNKNOWN, g_array_new(false, false, sizeof(Note))};
        g_array_append_val(area.cells, cell);
    }
    g_array_append_val(map->areas, area);
    return &g_array_index(map->areas, MapArea, map->areas->len - 1);
}

Map *map_copy(const Map *map)
{
    Map *copy = map_new();
    g_array_append_vals(copy->machines, map->machines->data, map->machines->len);
    for (unsigned i = 0; i < map->areas->len; i++) {
        const MapArea *from = &g_array_index(map->areas, MapArea, i);
        const MapArea *to = map_add_area(copy, from->name, from->description, from->user_visible);
        for (unsigned machine = 0; machine < map->machines->len; machine++) {
            const MapCell *cell = map_cell(from, machine);
            map_cell(to, machine)->global = cell->global;
            g_array_append_vals(map_cell(to, machine)->stores, cell->stores->data,
                                cell->stores->len);
        }
    }
    return copy;
}
