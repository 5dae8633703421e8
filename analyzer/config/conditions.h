/*
 * When a line of C is compiled, as a condition on macros that expression.h reads. It comes from the
 * text of the makefiles and of the #if lines, and so is a forecast: the parser has the last word.
 */
#pragma once

#include "base/arms.h"
#include "config/tree.h"

/* That the arm is the one that its #if takes, whatever lies around that. */
const char *arm_condition(const char *code, const Conditional *arm);
/* With those around it. `arm` may be NULL. */
const char *nested_condition(const char *code, const Conditional *arm);
/* That no test of IS_ENABLED() in its function makes the line that starts at `at` dead code. */
const char *branch_condition(const char *code, const char *at);

/* That the file is compiled, or included by one beside it. `variables` is for the makefiles. */
const char *file_condition(Tree *tree, const char *file, const GPtrArray *variables);
/* The folder in arch/ that the file lies in, or NULL. */
const char *arch_of_file(const char *file);
