/*
 * Conditions as text: names and comparisons joined by !, && and ||. Kconfig and #if share that
 * much. A "$" stands for something that cannot be told from the text.
 */
#pragma once

#include "config/logic.h"

typedef struct Meaning Meaning;

/* What the words stand for. They are interned, and a string keeps its first quote. */
struct Meaning {
    Logic *logic;
    Truth (*of_name)(const Meaning *meaning, const char *name);
    Truth (*of_comparison)(const Meaning *meaning, const char *left, const char *relation,
                           const char *right);
    Truth (*of_unknown)(const Meaning *meaning);
    void *context;
};

/* Text that is no such condition is unknown as a whole. */
Truth read_expression(const Meaning *meaning, const char *text);

bool read_number(const char *word, int64_t *number);
/* As numbers if both are, and else as texts. */
bool compare_values(const char *left, const char *relation, const char *right);

/* These make interned conditions, and leave out "1" and "0" where they can. */
const char *both_conditions(const char *a, const char *b);
const char *either_condition(const char *a, const char *b);
const char *opposite_condition(const char *condition);
/* That an option is built in or a module. */
const char *enabled_condition(const char *macro);
