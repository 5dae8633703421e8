/*
 * One translation unit, lowered. A function is a list of instructions in source order, with
 * labels and jumps. Values are up to 64 bits wide; a larger aggregate travels as its address.
 * The tables hold no pointers, so a unit is used straight from its mapped file.
 */
#pragma once

#include "base/base.h"

#include <stdio.h>

typedef enum {
#define OP(name, text, a, b) IR_##name,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

typedef enum { OPERAND_NONE, OPERAND_VALUE, OPERAND_SLOT, OPERAND_SYMBOL, OPERAND_LABEL } IrOperand;

typedef struct {
    const char *text;
    IrOperand a, b;
} IrOpInfo;

extern const IrOpInfo IR_OPS[IR_OP_COUNT];

/* An index into the unit's strings; 0 is the empty string. */
typedef uint32_t IrString;

/* 1 + the position of a type in the list that the unit was lowered with; 0 for any other. */
typedef uint8_t IrKind;

enum {
    IR_SIGNED = 1 << 0,       /* operands are signed */
    IR_POINTER = 1 << 1,      /* the value is a pointer */
    IR_MARKED = 1 << 2,       /* a constant spelled through a marked macro */
    IR_READ_ONLY = 1 << 3,    /* a const variable, or an argument that points to const */
    IR_PRIVATE = 1 << 4,      /* a static symbol, or a field of a type defined in a .c file */
    IR_IN_MEMORY = 1 << 5,    /* a slot that is large or has its address taken */
    IR_BY_ADDRESS = 1 << 6,   /* an aggregate that is passed or returned as its address */
    IR_FUNCTION = 1 << 7,     /* a symbol that names a function */
    IR_IN_UNION = 1 << 8,     /* an access to a member of a union */
    IR_IN_WORD = 1 << 9,      /* an access to a record that fits in one value, or to a part of it */
    IR_UNSUPPORTED = 1 << 11, /* an unknown that stands for a construct which was not lowered */
    IR_TARGET = 1 << 12,      /* a kind that describes what the pointer points to */
    IR_UNUSED = 1 << 13,      /* a call whose result is dropped */
    IR_VARIADIC = IR_UNUSED,  /* an argument that no parameter is declared for */
    IR_BOOLEAN = 1 << 14,     /* the value is 0 or 1 */
    /* A conversion that narrows, or widens a complement with zeros; an AND with a truth value. The
     * kind is that of the wide side. */
    IR_LOSSY = 1 << 15,
    IR_HAS_ASSEMBLY = 1 << 16, /* a body with assembly that takes or gives a value */
    IR_WEAK = 1 << 17,         /* a definition that another one replaces */
    IR_IN_HEADER = 1 << 18,    /* a definition in a header */
    IR_BROKEN = 1 << 19,       /* a definition with a parse error */
};

typedef struct {
    IrString file;
    uint32_t line, column;
} IrPosition;

typedef struct {
    uint64_t imm;
    uint32_t a, b;
    IrString name;
    IrPosition position;
    uint16_t flags;
    uint8_t op, width;
    IrKind kind;
    uint8_t padding[3];
} IrInstr;

/* A local variable or a temporary. Parameters come first. */
typedef struct {
    IrString name, record;
    uint32_t size; /* bytes */
    uint16_t flags;
    uint8_t width;
    IrKind kind;
} IrSlot;

typedef struct {
    IrString name;
    uint32_t size; /* bytes; 0 if not known */
    uint16_t flags;
    uint8_t width;
    IrKind kind;
} IrSymbol;

/* A function, or the code that gives a variable its initial value. */
typedef struct {
    uint32_t symbol;
    uint32_t first_instr, instr_count, first_slot, slot_count, parameter_count, label_count;
    IrString section; /* the macro that puts it in one, such as __init */
    IrPosition position;
    uint32_t flags;
} IrBody;

typedef struct {
    IrPosition position;
    IrString message;
} IrProblem;

/* One record is a member of another. */
typedef struct {
    IrString outer, inner;
} IrNesting;

/* A table of entries fills at least so many bytes. */
enum { IR_SMALLEST_TABLE = 4096 };

/* TABLE(type, name). `inputs` are the files read; `string_offsets` point into `text`. */
#define IR_TABLES(TABLE)                                                                           \
    TABLE(IrInstr, instrs)                                                                         \
    TABLE(IrSlot, slots)                                                                           \
    TABLE(IrSymbol, symbols)                                                                       \
    TABLE(IrBody, bodies)                                                                          \
    TABLE(IrNesting, nestings)                                                                     \
    TABLE(IrProblem, problems)                                                                     \
    TABLE(IrString, inputs)                                                                        \
    TABLE(uint32_t, string_offsets)                                                                \
    TABLE(char, text)

typedef struct {
    GMappedFile *file;
    unsigned pointer_width;
    uint64_t interface; /* of a precompiled header: a digest of all that it gives to other units */
#define TABLE(Type, name)                                                                          \
    const Type *name;                                                                              \
    uint32_t name##_count;
    IR_TABLES(TABLE)
#undef TABLE
} IrUnit;

typedef struct {
    unsigned pointer_width;
    uint64_t interface;
    GHashTable *string_ids;
#define TABLE(Type, name) GArray *name;
    IR_TABLES(TABLE)
#undef TABLE
} IrBuilder;

IrBuilder *ir_builder_new(void);
void ir_builder_free(IrBuilder *builder);
IrString ir_add_string(IrBuilder *builder, const char *text);
bool ir_write(const IrBuilder *builder, const char *path, GError **error);

/* Fails on a file that is damaged or that another version wrote. */
IrUnit *ir_open(const char *path, GError **error);
void ir_close(IrUnit *unit);

static inline const char *ir_string(const IrUnit *unit, IrString string)
{
    return unit->text + unit->string_offsets[string];
}

static inline const char *ir_built_string(const IrBuilder *builder, IrString string)
{
    return builder->text->data + g_array_index(builder->string_offsets, uint32_t, string);
}

void ir_print_body(const IrUnit *unit, const IrBody *body, GString *out);

/* What a binary operation gives on constants. False if C leaves that undefined. */
bool ir_fold(IrOp op, bool is_signed, unsigned width, uint64_t a, uint64_t b, uint64_t *result);

typedef enum { IR_NO_BLOCK, IR_BLOCK_SET, IR_BLOCK_COPY } IrBlockFunction;
/* memset, memcpy and memmove, under any of the prefixes that compilers and kernels give them. */
IrBlockFunction ir_block_function(const char *name, unsigned argument_count);

static inline uint64_t sign_extend(uint64_t value, unsigned width)
{
    return has_bit(value, width - 1) ? value | ~low_bits(width) : value;
}
