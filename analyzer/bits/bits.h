/*
 * Each bit of a term as a Boolean function of atoms: a BDD.
 *
 * Precision is lost in one way only: a bit that would be too costly becomes an atom of its own.
 * So `a < b` and `b < a` on two unknown addresses can both seem to hold. That adds behaviour, and
 * never hides any.
 */
#pragma once

#include "bits/term.h"

#include <bdd.h>

/* A bit of a symbol, or a bit of another term that was not worked out. */
typedef struct {
    Term *term;
    unsigned bit;
    bool is_doubt; /* it stands for any of the doubts that the term depends on */
    bool is_cut;   /* it could have been worked out, but grew too large */
} Atom;

/*
 * Runs `work`, in which alone BDDs may be made; they do not outlive it. Returns false if it needs
 * more nodes or atoms than the budget allows. It may be run twice, or be left at any BDD call, so
 * it must own no memory and publish its results last.
 */
bool bits_run(void (*work)(void *data), void *data);

/* Runs `work`, perhaps twice, so that what it gets from bits_run() does not depend on earlier work.
 */
void bits_isolate(void (*work)(void *data), void *data);

/* Terms that are made from now on ask questions about the others, and get more room. */
void bits_begin_questions(void);

BDD bit_of(Term *term, unsigned bit);

/* Room for what is worked out about a condition whose bit is known and is not constant. */
typedef enum { NOTE_SELECTOR, NOTE_ATOMS, NOTE_SIZE, NOTE_MACHINES, NOTE_COUNT } BitsNote;
enum { UNSET = -1 };
BDD *bits_note(Term *condition, BitsNote which);

/* The atoms of a function, as BDD variables. The array lasts until the next call. */
const GArray *bits_support(BDD function);
const Atom *bits_atom(int variable);

/* Whether the function holds under an assignment, where atoms that it leaves open are 0. */
bool bits_hold(BDD function, BDD assignment);

void bits_clear(void);
