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

static void write_store(Where where, const TextStyle *style, GString *out)
{
    g_string_append(out, "    ");
    write_place(where, style, out);
    write_described(where.function ? where.function : "", NULL, out);
}

/* The stores under headings that say what they do, and on which machines. */
static void write_stores(const Map *map, const MapArea *area, const TextStyle *style, GString *out)
{
    g_autoptr(GArray) stores = g_array_new(false, false, sizeof(Note));
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    for (unsigned machine = 0; machine < map->machines->len; machine++) {
        const GArray *notes = map_cell(area, machine)->stores;
        for (unsigned i = 0; i < notes->len; i++) {
            const Note *store = &g_array_index(notes, Note, i);
            const char *machines = machines_sharing(map, area, store, machine);
            if (!machines)
                continue;
            const char *heading = intern_printf("  on %s: %s", machines, store->text);
            add_note(stores, store->where, heading);
            add_unique(headings, heading);
        }
    }
    if (!stores->len)
        g_string_append(out, "  no store of this build was seen to map it\n");
    EACH (const char, heading, headings) {
        write_described(heading, NULL, out);
        for (unsigned i = 0; i < stores->len; i++)
            if (g_array_index(stores, Note, i).text == heading)
                write_store(g_array_index(stores, Note, i).where, style, out);
    }
}

void report_map_text(const Report *report, GString *out)
{
    const Map *map = report->results->map;
    write_table(map, out);
    for (unsigned i = 0; i < map->areas->len; i++) {
        const MapArea *area = area_at(map, i);
        g_string_append_c(out, '\n');
        write_described(area->name, area->description, out);
        write_stores(map, area, &report->style, out);
    }
}
