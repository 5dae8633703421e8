#include "program/outline.h"

#include "base/budgets.h"
#include "program/links.h"

enum { HEAVY = MAX_MEDIUM_FUNCTION + 1 };

typedef struct {
    const IrBody *body; /* that `loop_ends` is of */
    uint32_t *loop_ends;
    unsigned weight, generation;
    bool senses;
    GArray *loop_changes;
} Outline;

static const Outline *weighed(const Entity *function);

/* A loop runs from a label to the last jump back to it, and is stretched to hold those it overlaps.
 */
static void find_loops(const Entity *function, Outline *outline)
{
    const IrInstr *code = linked_code(function);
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

const uint32_t *loop_ends(const Entity *function)
{
    Outline *outline = NOTE_OF(outlines, function, Outline);
    note_read(function, READ_CODE);
    if (outline->body != function->body) {
        outline->body = function->body;
        outline->loop_ends =
            ARENA_ARRAY(&function->program->arena, uint32_t, function->body->label_count);
        find_loops(function, outline);
    }
    return outline->loop_ends;
}

static void weigh(const Entity *function, Outline *outline)
{
    unsigned weight = 0;
    outline->weight = HEAVY; /* what a recursive call sees */
    for (uint32_t i = 0; i < function->body->instr_count && weight < HEAVY; i++) {
        const IrInstr *instr = &linked_code(function)[i];
        weight += instr->op < IR_EXPOSE_FIELD || instr->op > IR_REPLACE_RECORD;
        if (instr->op != IR_CALL && instr->op != IR_SYMBOL_ADDRESS)
            continue;
        const Entity *named = linked_symbol(function, instr->a);
        outline->senses |= named->traits & (TRAIT_MACHINE | TRAIT_STATE) || named->reader;
        if (instr->op == IR_CALL && named->body && instr->width && !(instr->flags & IR_UNUSED)) {
            const Outline *callee = weighed(named);
            weight += callee->weight;
            outline->senses |= callee->senses;
        }
    }
    outline->weight = MIN(weight, HEAVY);
}

static const Outline *weighed(const Entity *function)
{
    Outline *outline = NOTE_OF(outlines, function, Outline);
    if (outline->generation != function->program->generation) {
        outline->generation = function->program->generation;
        weigh(function, outline);
    }
    return outline;
}

Bulk bulk_of(const Entity *function)
{
    static const unsigned MOST[] = {MAX_TINY_FUNCTION, MAX_SMALL_FUNCTION, MAX_MEDIUM_FUNCTION};
    const Outline *outline = weighed(function);
    note_read(function, READ_BULK);
    Size size = SIZE_TINY;
    while (size < SIZE_LARGE && outline->weight > MOST[size])
        size++;
    return (Bulk){size, size <= SIZE_SMALL && outline->senses};
}

bool has_loop_change(const Entity *function, Digest change)
{
    const GArray *changes = NOTE_OF(outlines, function, Outline)->loop_changes;
    for (unsigned i = 0; changes && i < changes->len; i++)
        if (g_array_index(changes, Digest, i) == change)
            return true;
    return false;
}

Digest loop_changes_digest(const Entity *function)
{
    const GArray *changes = NOTE_OF(outlines, function, Outline)->loop_changes;
    Digest sum = 0;
    for (unsigned i = 0; changes && i < changes->len; i++)
        sum += g_array_index(changes, Digest, i);
    return sum;
}

void add_loop_change(LoopChange change)
{
    Outline *outline = NOTE_OF(outlines, change.function, Outline);
    if (!outline->loop_changes)
        outline->loop_changes =
            program_own(change.function->program, g_array_new(false, false, sizeof(Digest)),
                        (GDestroyNotify)g_array_unref);
    if (!has_loop_change(change.function, change.key))
        g_array_append_val(outline->loop_changes, change.key);
}
