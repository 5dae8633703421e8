#include "base/budgets.h"

G_STATIC_ASSERT(BUDGET_COUNT <= 64);

const BudgetInfo BUDGETS[BUDGET_COUNT] = {
#define BUDGET(name, limit, what) {#name, what, limit},
#include "base/budgets.def"
#undef BUDGET
};

uint64_t budgets_hit;
