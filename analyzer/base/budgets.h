/* The limits on the work of an analysis, and which of them have run out. */
#pragma once

#include "base/base.h"

typedef enum {
#define BUDGET(name, limit, what) BUDGET_##name,
#include "base/budgets.def"
#undef BUDGET
    BUDGET_COUNT
} Budget;

enum {
#define BUDGET(name, limit, what) MAX_##name = (limit),
#include "base/budgets.def"
#undef BUDGET
};

typedef struct {
    const char *name, *what;
    unsigned limit;
} BudgetInfo;

extern const BudgetInfo BUDGETS[BUDGET_COUNT];

/* A bit for each budget that ran out since this was last cleared. */
extern uint64_t budgets_hit;

static inline bool over_budget(Budget budget, uint64_t amount)
{
    bool is_over = amount > BUDGETS[budget].limit;
    budgets_hit |= (uint64_t)is_over << budget;
    return is_over;
}
