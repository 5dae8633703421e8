/* What a rule is asked about: a store, a call or a loss of flags, in one run and one phase. */
#pragma once

#include "bind/analysis.h"
#include "eval/boot.h"

/* An entry that the code was given or has read, and that a rule compares with something else. */
typedef struct {
    Value value;
    IrKind kind;
    Point point; /* where the code looks at it */
} GivenEntry;

/* Each part is there only where a formula may look at it. */
typedef struct {
    const Analysis *analysis;
    Run *run;
    const Phase *phase;
    const Invocation *invocation;
    const Store *store;
    const Call *call;
    Term *entry;
    const Loss *loss;
    const NameSet *left_out; /* a context or a helper that nothing is taken to belong to */
    const NameSet
        *doubted; /* a context that the code may belong to without its functions showing it */
    const GivenEntry *given;
} Situation;

Where where_of(const Program *program, Point point);

/* It takes a finished entry and only hands it on, or knows nothing of entries. */
bool is_accessor(const Program *program, const Entity *function);
/* Where the store is written, as opposed to the accessor that does it. No invocation if the root is
 * one. */
Point store_site(const Program *program, const Store *store);

/* Whether it holds the flags for future entries: one of the model's `slots`. Takes NULL. */
bool is_protection_field(const Entity *field);
/* When the store goes into an address space other than the kernel's. */
Term *when_private(const Situation *situation);
/* The entry that the stored one was made from, or NULL. */
const Ancestry *store_ancestry(const Situation *situation);

/* The first argument of the call that is an entry. No value if there is none. */
GivenEntry entry_argument(const Call *call);
/* Where the function's own code leads to the call, past helpers in headers. No invocation if the
 * call is a part of another watched one. */
Point call_site(const Call *call);
/* When two choices among entries come out alike, if nothing unseen has changed memory. */
Term *when_same_entry(Term *one, Term *other);
