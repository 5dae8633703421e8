/*
 * Page tables that assembly files lay down as data. A line whose flags are plain constants becomes
 * a store in a unit of its own, and is then judged like any other.
 */
#pragma once

#include "bind/analysis.h"

/* Appends the C expressions that must be probed before take_in_assembly(). */
void list_assembly_expressions(const Analysis *analysis, GPtrArray *expressions);
bool take_in_assembly(Analysis *analysis, const char *scratch, GError **error);
