/* Loads the files that tell what a function does, or what a variable or field holds. */
#pragma once

#include "bind/analysis.h"

/* It becomes traced, or is given up if that takes too many files. */
void want_traced(const Analysis *analysis, Entity *entity);
void want_loaded(const Analysis *analysis, Entity *function);
/* The files that may hand one of the kernel's address spaces to a function that stores. */
void want_kernel_space_givers(const Analysis *analysis);
