#include "config/logic.h"

#include <picosat/picosat.h>

struct Logic {
    PicoSAT *solver;
    GByteArray *solution; /* by variable */
};

Logic *logic_new(void)
{
    Logic *logic = g_new(Logic, 1);
    *logic = (Logic){picosat_init(), g_byte_array_new()};
    picosat_add_arg(logic->solver, logic_variable(logic), 0);
    return logic;
}

void logic_free(Logic *logic)
{
    picosat_reset(logic->solver);
    g_byte_array_unref(logic->solution);
    g_free(logic);
}

Truth logic_variable(Logic *logic)
{
    return picosat_inc_max_var(logic->solver);
}

Truth logic_and(Logic *logic, Truth a, Truth b)
{
    if (a == NEVER || b == NEVER || a == -b)
        return NEVER;
    if (a == ALWAYS || b == ALWAYS || a == b)
        return a == ALWAYS ? b : a;
    Truth both = logic_variable(logic);
    logic_imply(logic, both, a);
    logic_imply(logic, both, b);
    picosat_add_arg(logic->solver, both, -a, -b, 0);
    return both;
}

Truth logic_or(Logic *logic, Truth a, Truth b)
{
    return -logic_and(logic, -a, -b);
}

Truth logic_same(Logic *logic, Truth a, Truth b)
{
    Truth both = logic_and(logic, a, b);
    return logic_or(logic, both, logic_and(logic, -a, -b));
}

void logic_imply(Logic *logic, Truth condition, Truth consequence)
{
    picosat_add_arg(logic->solver, -condition, consequence, 0);
}

/* A 0 stands for a wish that was given up. */
static void assume(const Logic *logic, const GArray *truths)
{
    for (unsigned i = 0; truths && i < truths->len; i++)
        if (g_array_index(truths, Truth, i))
            picosat_assume(logic->solver, g_array_index(truths, Truth, i));
}

static bool solve(const Logic *logic, const GArray *needed, const GArray *wishes)
{
    assume(logic, needed);
    assume(logic, wishes);
    if (picosat_sat(logic->solver, -1) != PICOSAT_SATISFIABLE)
        return false;
    g_byte_array_set_size(logic->solution, (unsigned)picosat_variables(logic->solver) + 1);
    for (unsigned variable = 1; variable < logic->solution->len; variable++)
        logic->solution->data[variable] = picosat_deref(logic->solver, (int)variable) > 0;
    return true;
}

bool logic_is_possible(Logic *logic, const GArray *needed)
{
    return solve(logic, needed, NULL);
}

bool logic_solve(Logic *logic, const GArray *needed, const GArray *wishes)
{
    if (!logic_is_possible(logic, needed))
        return false;
    g_autoptr(GArray) kept = g_array_copy((GArray *)wishes);
    Truth *wish = (Truth *)kept->data;
    while (!solve(logic, needed, kept)) {
        unsigned first = 0;
        while (first < kept->len &&
               !(wish[first] && picosat_failed_assumption(logic->solver, wish[first])))
            first++;
        g_assert(first < kept->len);
        wish[first] = 0;
    }
    /* A wish may have gone for the sake of one that went later. */
    for (unsigned i = kept->len; i-- > 0;) {
        if (wish[i])
            continue;
        wish[i] = g_array_index(wishes, Truth, i);
        if (!logic_holds(logic, wish[i]) && !solve(logic, needed, kept))
            wish[i] = 0;
    }
    return true;
}

bool logic_holds(const Logic *logic, Truth truth)
{
    unsigned variable = (unsigned)ABS(truth);
    return (variable < logic->solution->len && logic->solution->data[variable]) == (truth > 0);
}
