/* The files on which the parse of one unit depends. */
#pragma once

#include "ir/ir.h"
#include "load/index.h"

/* Those that were read, and the places where a new file would be found before one of them or
 * where one was missed. `folders` is the search path. The caller frees the array. */
GPtrArray *list_inputs(const IrUnit *ir, const Index *index, const GPtrArray *folders);

/* The interned name of the header, if the problem is that it was not found. */
const char *missing_header(const IrUnit *ir, const IrProblem *problem);
