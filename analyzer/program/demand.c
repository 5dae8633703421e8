#include "program/demand.h"

void demand(Entity *entity, Demand what)
{
    Program *program = entity->program;
    program->generation += entity->class == ENTITY_FUNCTION
                               ? what == DEMAND_LOADED && may_be_overridden(entity)
                               : what == DEMAND_TRACED && is_open(entity);
    NOTE_OF(demands, entity, DemandNote)->demands |= (uint16_t)what;
    if (entity->class == ENTITY_FUNCTION && what <= DEMAND_TRACED)
        add_unique(program->wanted_targets, entity);
}

void demand_table(TableHolder holder)
{
    NOTE_OF(demands, holder.holder, DemandNote)->table = holder.table;
}
