/*
 * A property is what the tree's own accessors say: "dirty" is whatever pte_dirty() answers. Each is
 * run once on an unknown entry, and the term that this gives is then used for any other.
 */
#pragma once

#include "bind/situation.h"

void bind_properties(Analysis *analysis);

/* NULL if the tree cannot tell the property of an entry of this type. */
const PropertyTest *property_test(const Analysis *analysis, const BoundProperty *bound,
                                  IrKind kind);
/* Zero in that case. */
Term *property_of_entry(const Analysis *analysis, const BoundProperty *bound, IrKind kind,
                        Term *entry);
/* Of the space that the innermost function with such a parameter is given; zero if there is none.
 */
Term *property_of_space(const Situation *situation, const BoundProperty *bound);
