#include "results/json.h"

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

static json_t *described(const char *name, const char *description)
{
    return json_pack("{s:o, s:o}", "name", text_to_json(name), "description",
                     text_to_json(description));
}

void map_to_json(const Map *map, json_t *root)
{
    json_t *answers = json_object(), *machines = json_array(), *areas = json_array();
    for (unsigned i = 0; i < map->machines->len; i++) {
        const MapMachine *machine = &g_array_index(map->machines, MapMachine, i);
        json_array_append_new(machines, described(machine->name, machine->description));
    }
    for (unsigned i = 0; i < map->areas->len; i++) {
        const MapArea *area = &g_array_index(map->areas, MapArea, i);
        json_t *row = json_object(), *stores = json_object();
        for (unsigned machine = 0; machine < map->machines->len; machine++) {
            const char *name = g_array_index(map->machines, MapMachine, machine).name;
            const MapCell *cell = map_cell(area, machine);
            json_object_set_new(row, name, json_string(GLOBALITY_NAMES[cell->global]));
            json_object_set_new(stores, name, notes_to_json(cell->stores));
        }
        json_object_set_new(answers, area->name, row);
        json_t *object = described(area->name, area->description);
        json_object_update_new(
            object, json_pack("{s:b, s:o}", "user_visible", area->user_visible, "stores", stores));
        json_array_append_new(areas, object);
    }
    json_object_update_new(root, json_pack("{s:o, s:{s:o, s:o}}", "areas", answers, "map",
                                           "machines", machines, "areas", areas));
}

static bool read_machine(const json_t *item, void *map, GError **error)
{
    MapMachine machine = {0};
    if (!required_from_json(item, "name", &machine.name, error) ||
        !text_from_json(item, "description", &machine.description, error))
        return false;
    g_array_append_val(((Map *)map)->machines, machine);
    return true;
}

typedef struct {
    Map *map;
    const json_t *answers;
} AreaReader;

static bool read_area(const json_t *item, void *target, GError **error)
{
    const AreaReader *reader = target;
    const char *name = NULL, *description = NULL;
    if (!required_from_json(item, "name", &name, error) ||
        !text_from_json(item, "description", &description, error))
        return false;
    const MapArea *area = map_add_area(reader->map, name, description,
                                       json_is_true(json_object_get(item, "user_visible")));
    for (unsigned i = 0; i < reader->map->machines->len; i++) {
        const char *machine = g_array_index(reader->map->machines, MapMachine, i).name;
        MapCell *cell = map_cell(area, i);
        if (!choice_from_json(json_object_get(reader->answers, name), machine, GLOBALITY_NAMES,
                              &cell->global, error) ||
            !notes_from_json(json_object_get(item, "stores"), machine, cell->stores, error))
            return false;
    }
    return true;
}

bool map_from_json(const json_t *root, Map **map, GError **error)
{
    const json_t *details = json_object_get(root, "map");
    if (!details)
        return true;
    g_autoptr(Map) read = map_new();
    AreaReader reader = {read, json_object_get(root, "areas")};
    if (!list_from_json(details, "machines", read_machine, read, error) ||
        !list_from_json(details, "areas", read_area, &reader, error))
        return false;
    *map = g_steal_pointer(&read);
    return true;
}
