/* Writes of many bytes at once. In a table, each entry that they cover is a store. */
#include "eval/evaluator.h"

/* What a block is filled from: memory, or one byte. Neither if that is not known. */
typedef struct {
    Term *from, *byte;
    Term *size;    /* bytes */
    bool is_bytes; /* not an assignment of records */
} Filling;

static Value pointer_to(Term *pointer)
{
    return (Value){pointer, NULL, true};
}

void store_unknown(Run *run, Path *path, Term *to, Origin origin)
{
    Access entry;
    if (points_to_entry(run, to, &entry))
        write_pointer(run, path, pointer_to(to), entry,
                      unknown_value(run, entry.width, entry.kind, 0, origin));
}

void clobber_block(Run *run, Path *path, Term *to, const char *what)
{
    store_unknown(run, path, to, (Origin){.what = what});
    path->memory = memory_clobber(run, path->memory, to);
}

static Value filled_entry(Run *run, const Path *before, Filling filling, Term *offset, Access entry)
{
    Maker maker = maker_of(run);
    if (filling.from) {
        entry.field = NULL;
        return read_pointer(run, before, term_binary(IR_ADD, false, filling.from, offset), entry);
    }
    Term *all = term_binary(IR_MUL, false,
                            term_resize(term_resize(filling.byte, false, 8), false, entry.width),
                            term_constant(UINT64_MAX / UINT8_MAX, entry.width));
    return value_as(&maker, value_plain(all), entry.role);
}

/* Any one entry of a long block stands for all. Returns false if it is no table. */
static bool fill_entries(Run *run, Path *path, Term *to, Filling filling)
{
    Access entry;
    if (!points_to_entry(run, to, &entry))
        return false;
    const Path before = *path;
    uint64_t bytes = entry.width / 8, count = entry.field ? 1 : filling.size->ones / bytes;
    bool is_exact = term_is_constant(filling.size) && !over_budget(BUDGET_BLOCK_ENTRIES, count);
    if (term_is_constant(filling.size) && filling.size->ones % bytes)
        store_unknown(run, path, to, (Origin){.what = "a part of an entry that is copied"});
    for (uint64_t i = 0; i < (is_exact ? count : 1); i++) {
        Term *offset = term_constant(i * bytes, to->width);
        const Guard *guard = path->guard;
        if (!is_exact) {
            offset =
                term_mask(term_symbol((Symbol){.class = SYMBOL_CHOICE}, to->width),
                          low_bits(g_bit_storage(term_possible_bits(filling.size) - 1)) & -bytes);
            path->guard = guard_add(
                run, guard,
                term_binary(IR_LT, false, offset, term_resize(filling.size, false, to->width)));
        }
        write_pointer(run, path, pointer_to(term_binary(IR_ADD, false, to, offset)), entry,
                      filled_entry(run, &before, filling, offset, entry));
        path->guard = guard;
    }
    if (!is_exact || (entry.field && filling.size->ones > bytes))
        path->memory = memory_clobber(run, path->memory, to);
    return true;
}

typedef struct {
    Run *run;
    Memory *before, *after;
    Term *from;
    Address to;
    Term *condition;
    uint64_t size;
    bool is_bytes;
} Block;

static void copy_case(Term *pointer, int64_t offset, Term *condition, void *data)
{
    Block *block = data;
    Memory *copied = memory_copy(block->run, block->before, block->to,
                                 address_split(pointer, offset), block->size, block->is_bytes);
    block->after = block->after ? memory_join(block->run, term_and(block->condition, condition),
                                              copied, block->after)
                                : copied;
}

static void fill_case(Term *pointer, int64_t offset, Term *condition, void *data)
{
    Block *block = data;
    block->to = address_split(pointer, offset);
    block->condition = condition;
    if (block->from) {
        pointer_cases(block->from, 0, copy_case, block);
        return;
    }
    Memory *zeroed = memory_zero(block->run, block->before, block->to, block->size);
    block->after = block->after ? memory_join(block->run, condition, zeroed, block->after) : zeroed;
}

static void fill_block(Run *run, Path *path, Term *to, Filling filling)
{
    if (fill_entries(run, path, to, filling))
        return;
    if (!term_is_constant(filling.size) || (filling.byte && !term_is(filling.byte, 0))) {
        if (filling.from)
            pointer_escapes(filling.from);
        path->memory = memory_clobber(run, path->memory, to);
        return;
    }
    Block block = {.run = run,
                   .before = path->memory,
                   .from = filling.from,
                   .size = filling.size->ones * 8,
                   .is_bytes = filling.is_bytes};
    pointer_cases(to, 0, fill_case, &block);
    path->memory = block.after ? block.after : path->memory;
}

void copy_block(Run *run, Path *path, Term *to, Term *from, uint64_t size)
{
    fill_block(run, path, to, (Filling){.from = from, .size = term_constant(size / 8, to->width)});
}

void zero_block(Run *run, Path *path, Term *to, uint64_t size)
{
    fill_block(run, path, to,
               (Filling){.byte = term_constant(0, 8), .size = term_constant(size / 8, to->width)});
}

void call_block_function(Run *run, Path *path, IrBlockFunction function, const Value *arguments)
{
    Filling filling = {.size = arguments[2].term, .is_bytes = true};
    *(function == IR_BLOCK_SET ? &filling.byte : &filling.from) = arguments[1].term;
    fill_block(run, path, arguments[0].term, filling);
}
