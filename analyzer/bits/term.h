/*
 * Bit vectors as shared expressions. Building one only folds what its known bits decide; what a
 * bit exactly is, as a function of the atoms, is worked out on demand in bits.h. Terms live until
 * terms_clear(), and equal expressions have one address.
 */
#pragma once

#include "ir/ir.h"

enum { TERM_SYMBOL = IR_OP_COUNT, TERM_CHOOSE };

typedef enum {
    /* These take every value in some run, so a violation that needs one of them is real. */
    SYMBOL_MACHINE,
    SYMBOL_ENTRY,
    SYMBOL_CHOICE,
    /* These have values that the analysis does not know. */
    SYMBOL_OBJECT, /* the address of a variable or a function */
    SYMBOL_OPAQUE,
} SymbolClass;

typedef struct Term Term;

typedef struct {
    SymbolClass class;
    bool holds_flags;
    bool is_parameter; /* a plain number that the callers supply */
    bool is_doubt;     /* the condition that something unseen has changed memory */
    Term *definition;  /* stands in for the symbol; a loop's values get theirs late */
    void *owner;       /* the evaluator's record of what the symbol is */
} Symbol;

struct Term {
    uint8_t op, width;
    bool is_signed;
    bool holds_flags;   /* its bits come from an entry or a protection */
    bool has_constant;  /* it is a constant, or chooses among values of which one is */
    bool has_object;    /* it is, may be or is counted from the address of an object */
    bool has_parameter; /* it is computed from such a symbol */
    bool has_doubt;     /* it depends on a doubt */
    bool has_unknown;   /* it depends on more than the machine */
    uint32_t id;        /* grows with time */
    Term *a, *b, *c;    /* a choice is c ? a : b */
    uint64_t ones, zeros;
    Symbol *symbol;
    Term *undoubted;            /* once that has been asked for */
    Term *first_use, *next_use; /* lists the terms of which it is the newest operand */

    /* Scratch space for passes over the graph. */
    uint32_t bits_epoch, visit_epoch;
    int *bits;
    uint64_t visited;
};

/* The bits of an entry that are no flags. They are not compared one by one. */
void terms_set_frame(uint64_t mask);
uint64_t terms_frame(void);

/* The id of the newest term. */
uint32_t terms_newest(void);

void terms_clear(void);
/* Memory that lives as long as the terms. */
void *terms_alloc(size_t size);

Term *term_constant(uint64_t value, unsigned width);
Term *term_symbol(Symbol symbol, unsigned width);
Term *term_binary(IrOp op, bool is_signed, Term *a, Term *b);
Term *term_not(Term *a);
Term *term_resize(Term *a, bool is_signed, unsigned width);
Term *term_choose(Term *condition, Term *a, Term *b);

/* What the term is if none of its doubts comes true. */
Term *term_undoubted(Term *term);
/* The term with another in the place of a symbol. */
Term *term_substitute(Term *term, const Term *symbol, Term *value);

Term *term_and(Term *a, Term *b);
Term *term_or(Term *a, Term *b);
Term *term_mask(Term *a, uint64_t mask);
Term *term_bit(Term *a, unsigned bit);
/* Whether any bit of the mask is set. */
Term *term_any(Term *a, uint64_t mask);

static inline Term *term_truth(bool value)
{
    return term_constant(value, 1);
}

static inline bool term_is_constant(const Term *term)
{
    return term->op == IR_CONST;
}

static inline bool term_is(const Term *term, uint64_t value)
{
    return term->op == IR_CONST && term->ones == value;
}

static inline uint64_t term_unknown_bits(const Term *term)
{
    return ~(term->ones | term->zeros) & low_bits(term->width);
}

static inline uint64_t term_possible_bits(const Term *term)
{
    return ~term->zeros & low_bits(term->width);
}

static inline bool term_is_class(const Term *term, SymbolClass class)
{
    return term->symbol && term->symbol->class == class;
}

/*
 * sources.c: calls `visit` for each term whose bits reach the masked bits as data, with those
 * bits. Conditions and comparisons are not data.
 */
typedef void TermVisitor(Term *term, uint64_t bits, void *data);
void term_visit_sources(Term *term, uint64_t mask, TermVisitor *visit, void *data);
/* The same from each term up to a NULL. Returns the epoch that marks term->visited. */
uint32_t terms_visit_sources(Term *const *terms, uint64_t mask, TermVisitor *visit, void *data);
