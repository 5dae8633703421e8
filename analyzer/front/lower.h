/* Lowers libclang's syntax tree to the IR. Shared by the files of this folder only. */
#pragma once

#include "base/arena.h"
#include "base/files.h"
#include "ir/ir.h"

#include <clang-c/Index.h>

/* The names that the model wants told apart. */
typedef struct {
    GPtrArray *kinds;    /* type names */
    unsigned flag_kinds; /* so many of them, from the first on, hold entry flags */
    GPtrArray *marked;   /* macro names */
} Vocabulary;

typedef enum {
    SHAPE_VOID,
    SHAPE_BOOL,
    SHAPE_INTEGER,
    SHAPE_POINTER,
    SHAPE_WORD,   /* a record that fits in one value */
    SHAPE_RECORD, /* a larger one */
    SHAPE_ARRAY,
    SHAPE_FUNCTION,
    SHAPE_OTHER, /* floating point, vectors, 128-bit integers */
} ShapeClass;

/* What lowering needs to know of a type. */
typedef struct {
    CXType type, canonical;
    ShapeClass class;
    unsigned width; /* of its value; that of a pointer if it travels as an address */
    uint64_t size;  /* bytes */
    bool is_signed;
    IrKind kind;
} Shape;

typedef struct {
    CXCursor cursor;
    const Shape *shape;
    uint64_t offset; /* bits, within its own record */
    unsigned bits;   /* of a bit-field */
    IrString name;   /* "record.field"; 0 for an anonymous member */
    bool is_private, in_union;
} Field;

/* A value. Constants stay symbolic until an instruction needs them. */
typedef struct {
    bool is_constant, is_marked, is_complement;
    IrKind kind; /* of a constant */
    unsigned width;
    uint64_t constant;
    uint32_t instr;
    CXCursor spelled; /* where a constant was written */
} Operand;

/* Something that can be assigned to. */
typedef struct {
    bool is_slot;
    uint16_t flags; /* IR_PRIVATE, IR_IN_UNION and IR_IN_WORD */
    uint32_t slot;
    Operand pointer;
    uint64_t offset; /* bits */
    unsigned bits;   /* of a bit-field */
    const Shape *shape;
    IrKind kind; /* of the value that it is, or fills */
    IrString field;
} Place;

typedef struct {
    uint32_t label;
    bool used;
    unsigned cleanups;  /* for break and continue: how many stay pending there */
    uint32_t breaks_to; /* if its statement is a break: 1 + the label that this leads to */
} Label;

typedef struct {
    CXCursor *items;
    unsigned count;
} Children;

typedef struct {
    const Vocabulary *vocabulary;
    const Files *disk;
    IrBuilder *ir;
    Arena arena;
    GHashTable *shapes, *fields, *files, *symbols;
    GHashTable *definitions; /* name -> CXCursor, for header functions not lowered yet */
    GHashTable *functions;   /* name -> CXCursor, for those that are declared outside the prelude */
    GHashTable *nested;      /* the names of the records whose nestings are listed */
    GQueue pending;          /* CXCursor */

    /* The body being lowered. */
    Arena body_arena;
    IrBody body;
    GHashTable *slots, *labels;
    GArray *asm_targets; /* labels that no goto names */
    GArray *cleanups;    /* pending, the innermost last */
    Label *break_label, *continue_label;
    CXCursor scope;     /* the innermost block or for statement */
    Label *stepped_end; /* within the step of a for statement, the end of that loop */
    bool reachable;
} Lowering;

/* cursor.c */
Children children_of(Lowering *l, CXCursor cursor);
CXCursor last_child(Lowering *l, CXCursor cursor);
/* Skips parentheses and, if asked, casts. */
CXCursor strip(Lowering *l, CXCursor cursor, bool casts);
const char *take_string(CXString string);
const char *cursor_name(CXCursor cursor);
bool evaluate_constant(CXCursor cursor, uint64_t *value);

/* source.c */
IrPosition position_at(Lowering *l, CXSourceLocation location);
IrPosition position_of(Lowering *l, CXCursor cursor);
const char *word_at(Lowering *l, CXCursor cursor);
const char *attribute_name(Lowering *l, CXCursor attribute);
bool written_together(CXCursor a, CXCursor b);
bool in_marked_macro(Lowering *l, CXCursor cursor);
bool in_header(Lowering *l, CXCursor cursor);
/* Which of its three clauses a `for` has, as bits 0 to 2. */
unsigned for_clauses(Lowering *l, CXCursor cursor);
void source_file_free(void *pointer);

/* shape.c */
const Shape *shape_of_type(Lowering *l, CXType type);
const Shape *shape_of(Lowering *l, CXCursor cursor);
/* What a pointer points to, or an array holds. */
const Shape *target_of(Lowering *l, const Shape *shape);
const Shape *pointer_shape(Lowering *l);
const Field *field_of(Lowering *l, CXCursor declaration);
Children fields_of(Lowering *l, const Shape *record);
/* The offset of a field in `record`, which may hold it through anonymous members. */
uint64_t offset_within(Lowering *l, const Field *field, const Shape *record);
IrString record_name(Lowering *l, const Shape *shape);
/* The record that the shape is or is an array of. NULL for others, and for those that wrap flags.
 */
const Shape *record_within(Lowering *l, const Shape *shape);
void list_nestings(Lowering *l, const Shape *record);
bool is_flag_kind(const Lowering *l, IrKind kind);
/* Sets the kind and the flags with which the IR describes a value of this shape. */
bool points_to_const(Lowering *l, const Shape *shape);
void describe(Lowering *l, const Shape *shape, IrKind *kind, uint16_t *flags);

/* emit.c */
Operand emit(Lowering *l, IrInstr instr);
uint32_t use(Lowering *l, Operand operand);
Operand constant(uint64_t value, unsigned width);
Operand unknown(Lowering *l, CXCursor cursor, const Shape *shape, const char *what);
Operand unsupported(Lowering *l, CXCursor cursor, const char *what);
Operand binary(Lowering *l, IrOp op, bool is_signed, Operand a, Operand b, CXCursor cursor);
Operand complement(Lowering *l, Operand operand, CXCursor cursor);
Operand resize(Lowering *l, Operand operand, bool is_signed, unsigned width);
Operand truth(Lowering *l, Operand operand);
Operand convert(Lowering *l, Operand operand, const Shape *from, const Shape *to, CXCursor cursor);
Operand narrow(Lowering *l, Operand operand, IrKind kind, unsigned width, CXCursor cursor);
Label new_label(Lowering *l);
void place_label(Lowering *l, const Label *label);
void jump(Lowering *l, Label *label);
void branch(Lowering *l, Operand condition, Label *label, CXCursor cursor);
void end_path(Lowering *l, IrInstr instr);

/* place.c */
Place new_slot(Lowering *l, const Shape *shape, const char *name);
Place variable_place(Lowering *l, CXCursor declaration);
Place member_place(Lowering *l, Place record, const Field *field);
/* Says what happens to the record at the pointer, if it is one: an IR_EXPOSE_RECORD or its kin. */
void mark_record(Lowering *l, IrOp op, uint32_t pointer, const Shape *record);
Place lower_place(Lowering *l, CXCursor cursor);
Operand address_of(Lowering *l, Place place);
Operand load(Lowering *l, Place place, CXCursor cursor);
void store(Lowering *l, Place place, Operand value, CXCursor cursor);
Operand advance(Lowering *l, Operand pointer, const Shape *target, Operand index,
                const Shape *index_shape, bool backwards);

/* expression.c */
Operand lower_value(Lowering *l, CXCursor cursor);
/* Jumps to the label if the condition's truth is `sense`. */
void lower_condition(Lowering *l, CXCursor cursor, bool sense, Label *label);

/* call.c */
Operand lower_call(Lowering *l, CXCursor cursor, bool unused);
/* libclang shows no callee for __atomic_store_n() and its kin. They may write through a pointer. */
Operand lower_atomic_builtin(Lowering *l, CXCursor cursor, Children operands);

/* cleanup.c */
GArray *cleanups_new(void);
/* Takes note of the variable's cleanup attribute, if it has one. */
void note_cleanup(Lowering *l, CXCursor variable);
/* Calls the pending cleanups, all but the first `kept`. */
void run_cleanups(Lowering *l, unsigned kept);
/* Those that a jump to the labelled statement leaves behind. */
void run_cleanups_for_goto(Lowering *l, CXCursor target);
/* Runs and forgets them, at the end of their scope. */
void end_scope(Lowering *l, unsigned kept);

/* initializer.c */
void lower_initializer(Lowering *l, Place place, CXCursor initializer);

/* statement.c */
void lower_statement(Lowering *l, CXCursor cursor);
Operand lower_statement_expression(Lowering *l, CXCursor cursor);
void find_asm_targets(Lowering *l, CXCursor body);

/* symbol.c */
void queue_definition(Lowering *l, CXCursor definition);
uint32_t symbol_of(Lowering *l, CXCursor declaration);
/* For a function of which libclang gives only the name. */
uint32_t function_named(Lowering *l, const char *name);

/* unit.c */
/* With `everything`, also the header functions that nothing in the unit uses. */
void lower_unit(CXTranslationUnit unit, const Vocabulary *vocabulary, const Files *disk,
                bool everything, IrBuilder *ir);

static inline IrInstr *emitted(const Lowering *l, uint32_t value)
{
    return &g_array_index(l->ir->instrs, IrInstr, l->body.first_instr + value);
}

/* libclang makes several cursors for one declaration or statement; this is the same in all. */
static inline void *node_of(CXCursor cursor)
{
    return (void *)cursor.data[clang_isDeclaration(cursor.kind) ? 0 : 1];
}
