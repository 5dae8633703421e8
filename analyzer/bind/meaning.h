/* What each name in a formula means, as a one-bit term. */
#pragma once

#include "bind/situation.h"

Term *formula_term(const Formula *formula, const Situation *situation);

/* When a formula surely holds and when it may, given that some contexts or helpers are in doubt. */
typedef struct {
    Term *surely, *maybe;
    const char *trouble; /* why they differ */
} Bounds;
Bounds formula_bounds(const Formula *formula, const Situation *situation);

/* The value that `subject.FLAG` takes its flag from. */
Value subject_value(const Formula *flag, const Situation *situation);
/* The type of the entry that `subject.property` is about. */
IrKind subject_kind(const Formula *property, const Situation *situation);
/* When `also.OPERATION`, `with.OPERATION` or `after.OPERATION` holds because of this call. */
Term *when_companion(const Formula *operation, const Situation *situation, const Call *other);

/* The bits of the stored entry that the formula looks at. */
uint64_t formula_bits(const Formula *formula, const Analysis *analysis);
