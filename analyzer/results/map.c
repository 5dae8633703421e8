#include "results/results.h"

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
    *map = (Map){g_array_new(false, false, sizeof(MapMachine)),
                 g_array_new(false, false, sizeof(MapArea))};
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

void map_to_json(G_GNUC_UNUSED const Map *map, G_GNUC_UNUSED json_t *root)
{
    /* UNBUILT */
}

bool map_from_json(G_GNUC_UNUSED const json_t *root, G_GNUC_UNUSED Map **map,
                   G_GNUC_UNUSED GError **error)
{
    return true; /* UNBUILT */
}
