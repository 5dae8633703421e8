/* A function's loops and size, worked out once. */
#include "eval/machine.h"

/* Instructions. */
enum { TINY = 120, SMALL = 2500, HEAVY = SMALL * 4 + 1 };

static const Outline *weighed(Program *program, Entity *function);

/* A loop runs from a label to the last jump back to it, and is stretched to hold those it overlaps.
 */
static void find_loops(const Entity *function, Outline *outline)
{
    const IrInstr *code = entity_code(function);
    uint32_t count = function->body->instr_count;
    g_autofree bool *placed = g_new0(bool, function->body->label_count);
    for (uint32_t i = 0; i < count; i++)
        if (code[i].op == IR_LABEL)
            placed[code[i].a] = true;
        else if (IR_OPS[code[i].op].a == OPERAND_LABEL && placed[code[i].a])
            outline->loop_ends[code[i].a] = i;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t *end = code[i].op == IR_LABEL ? &outline->loop_ends[code[i].a] : NULL;
        for (uint32_t inner = i + 1; end && inner < *end; inner++)
            if (code[inner].op == IR_LABEL)
                *end = MAX(*end, outline->loop_ends[code[inner].a]);
    }
}

static void weigh(Program *program, const Entity *function, Outline *outline)
{
    unsigned weight = function->body->instr_count;
    outline->weight = HEAVY; /* what a recursive call sees */
    for (uint32_t i = 0; i < function->body->instr_count && weight < HEAVY; i++) {
        const IrInstr *instr = &entity_code(function)[i];
        if (instr->op != IR_CALL && instr->op != IR_SYMBOL_ADDRESS)
            continue;
        Entity *named = function->unit->symbols[instr->a];
        outline->senses |= named->traits & (TRAIT_MACHINE | TRAIT_STATE) || named->reader;
        if (instr->op == IR_CALL && named->body && instr->width && !(instr->flags & IR_UNUSED)) {
            const Outline *callee = weighed(program, named);
            weight += callee->weight;
            outline->senses |= callee->senses;
        }
    }
    outline->weight = MIN(weight, HEAVY);
}

const Outline *outline_of(Program *program, Entity *function)
{
    if (!function->outline) {
        function->outline = ARENA_NEW(
            &program->arena, Outline,
            .loop_ends = ARENA_ARRAY(&program->arena, uint32_t, function->body->label_count));
        find_loops(function, function->outline);
    }
    return function->outline;
}

static const Outline *weighed(Program *program, Entity *function)
{
    Outline *outline = (Outline *)outline_of(program, function);
    if (outline->generation != program->generation) {
        outline->generation = program->generation;
        weigh(program, function, outline);
    }
    return outline;
}

Bulk bulk_of(Program *program, Entity *function)
{
    const Outline *outline = weighed(program, function);
    static const unsigned MOST[] = {
        [SIZE_TINY] = TINY, [SIZE_SMALL] = SMALL, [SIZE_MEDIUM] = HEAVY - 1, [SIZE_LARGE] = HEAVY};
    Size size = SIZE_TINY;
    while (size < SIZE_LARGE && outline->weight > MOST[size])
        size++;
    return (Bulk){size, size <= SIZE_SMALL && outline->senses};
}

bool entity_has_loop_change(const Entity *function, Digest change)
{
    for (unsigned i = 0; function->loop_changes && i < function->loop_changes->len; i++)
        if (g_array_index(function->loop_changes, Digest, i) == change)
            return true;
    return false;
}
