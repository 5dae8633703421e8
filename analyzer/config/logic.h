/* Boolean formulas as gates of one SAT solver. Constants fold, and need no solving. */
#pragma once

#include "base/base.h"

typedef struct Logic Logic;

/* A variable or a gate. Its negative is its negation. */
typedef int Truth;
enum { ALWAYS = 1, NEVER = -1 };

Logic *logic_new(void);
void logic_free(Logic *logic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logic, logic_free)

Truth logic_variable(Logic *logic);
Truth logic_and(Logic *logic, Truth a, Truth b);
Truth logic_or(Logic *logic, Truth a, Truth b);
Truth logic_same(Logic *logic, Truth a, Truth b);
/* From now on, every solution with `condition` has `consequence`. */
void logic_imply(Logic *logic, Truth condition, Truth consequence);

/* The arrays hold Truth. */
bool logic_is_possible(Logic *logic, const GArray *needed);
/* Finds a solution with all that is needed, in which no more wishes could be met without giving up
 * another. The earlier ones are given up first. */
bool logic_solve(Logic *logic, const GArray *needed, const GArray *wishes);
/* In the latest solution. */
bool logic_holds(const Logic *logic, Truth truth);
