/* What the scheduler has asked for. It steers which calls a run enters, and says what is loaded. */
#pragma once

#include "program/program.h"

typedef enum {
    /* A function that stores what callers give it, and so is always entered; or a table of
     * operations that holds one. */
    DEMAND_FOLLOWED = 1 << 0,
    /* A function that is worth entering; a variable or field all of whose users are loaded. */
    DEMAND_TRACED = 1 << 1,
    DEMAND_GIVEN_UP = 1 << 2, /* tracing it would need too many files */
    DEMAND_LOADED = 1 << 3,   /* a function whose definition was asked for */
} Demand;

/* What the entries are like of a table whose address a variable or field of another type is given.
 * The width is 0 if it is given none. */
typedef struct {
    IrKind kind;
    uint8_t width;
} HeldTable;

typedef struct {
    Entity *holder;
    HeldTable table;
} TableHolder;

typedef struct {
    uint16_t demands;
    HeldTable table;
} DemandNote;

void demand(Entity *entity, Demand what);
void demand_table(TableHolder holder);

static inline DemandNote demand_note(const Entity *entity)
{
    const Notes *notes = &entity->program->demands;
    note_read(entity, READ_FACTS);
    const DemandNote *note = entity->index < notes->size ? notes->items[entity->index] : NULL;
    return note ? *note : (DemandNote){0};
}

static inline HeldTable table_held_by(const Entity *holder)
{
    return demand_note(holder).table;
}

static inline unsigned demands_on(const Entity *entity)
{
    return demand_note(entity).demands;
}

static inline bool is_followed(const Entity *entity)
{
    return demands_on(entity) & DEMAND_FOLLOWED;
}

static inline bool is_traced(const Entity *entity)
{
    return demands_on(entity) & DEMAND_TRACED;
}

/* Whether asking for it may still tell more. */
static inline bool can_be_traced(const Entity *entity)
{
    return !(demands_on(entity) & (DEMAND_TRACED | DEMAND_GIVEN_UP));
}

/* Whether its definition is a weak one, and no other has been looked for. */
static inline bool may_be_overridden(const Entity *entity)
{
    return entity->body && entity->body->flags & IR_WEAK && !(demands_on(entity) & DEMAND_LOADED);
}

/* Whether a file that is not loaded may name the variable or field. */
static inline bool is_open(const Entity *location)
{
    return location->is_public && !is_traced(location);
}
