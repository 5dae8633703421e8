/* The map as a table, then the stores that decide it. */
#include "reports/report.h"

static const char USER_VISIBLE[] = " *";

static const MapMachine *machine_at(const Map *map, unsigned index)
{
    return &g_array_index(map->machines, MapMachine, index);
}

static const MapArea *area_at(const Map *map, unsigned index)
{
    return &g_array_index(map->areas, MapArea, index);
}

static void write_padded(const char *text, size_t width, GString *out)
{
    write_plain(text, out);
    g_string_append_printf(out, "%*s", (int)(width - strlen(text) + 2), "");
}

/* A NULL area gives the heading. */
static void write_row(const Map *map, const MapArea *area, size_t width, GString *out)
{
    write_padded(area ? intern_printf("%s%s", area->name, area->user_visible ? USER_VISIBLE : "")
                      : "",
                 width, out);
    for (unsigned i = 0; i < map->machines->len; i++) {
        const char *machine = machine_at(map, i)->name;
        const char *text = area ? GLOBALITY_NAMES[map_cell(area, i)->global] : machine;
        if (i + 1 < map->machines->len)
            write_padded(text, MAX(strlen(machine), strlen(GLOBALITY_NAMES[GLOBAL_UNKNOWN])), out);
        else
            write_plain(text, out);
    }
    g_string_append_c(out, '\n');
}

static void write_described(const char *name, const char *description, GString *out)
{
    write_plain(description ? intern_printf("%s: %s", name, description) : name, out);
    g_string_append_c(out, '\n');
}

static void write_table(const Map *map, GString *out)
{
    size_t width = 0;
    for (unsigned i = 0; i < map->areas->len; i++)
        width = MAX(width, strlen(area_at(map, i)->name) + strlen(USER_VISIBLE));
    g_string_append(out, "Are the pages of an area global?\n\n");
    write_row(map, NULL, width, out);
    for (unsigned i = 0; i < map->areas->len; i++)
        write_row(map, area_at(map, i), width, out);
    g_string_append(out, "\n*: the user page tables map it, or a part of it, under isolation\n");
    for (unsigned i = 0; i < map->machines->len; i++)
        write_described(machine_at(map, i)->name, machine_at(map, i)->description, out);
}

static bool cell_has(const MapCell *cell, const Note *store)
{
    for (unsigned i = 0; i < cell->stores->len; i++) {
        const Note *other = &g_array_index(cell->stores, Note, i);
        if (other->text == store->text && !where_compare(&other->where, &store->where))
            return true;
    }
    return false;
}

/* The machines for which the store decides, or NULL if one before `first` has listed it. */
static const char *machines_sharing(const Map *map, const MapArea *area, const Note *store,
                                    unsigned first)
{
    const char *names = NULL;
    for (unsigned i = 0; i < map->machines->len; i++) {
        if (!cell_has(map_cell(area, i), store))
            continue;
        if (i < first)
            return NULL;
        const char *name = machine_at(map, i)->name;
        names = names ? intern_printf("%s, %s", names, name) : name;
    }
    return names;
}

static void write_stores(const Map *map, const MapArea *area, const TextStyle *style, GString *out)
{
    g_string_append_c(out, '\n');
    write_described(area->name, area->description, out);
    for (unsigned machine = 0; machine < map->machines->len; machine++) {
        const GArray *stores = map_cell(area, machine)->stores;
        for (unsigned i = 0; i < stores->len; i++) {
            const Note *store = &g_array_index(stores, Note, i);
            const char *machines = machines_sharing(map, area, store, machine);
            if (!machines)
                continue;
            g_string_append(out, "  ");
            write_place(store->where, style, out);
            write_plain(intern_printf("%s [%s]", store->text, machines), out);
            g_string_append_c(out, '\n');
        }
    }
}

void report_map_text(const Report *report, GString *out)
{
    const Map *map = report->results->map;
    write_table(map, out);
    for (unsigned i = 0; i < map->areas->len; i++)
        write_stores(map, area_at(map, i), &report->style, out);
}
