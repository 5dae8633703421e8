/* Brings parsed files into the program, and records what went wrong with them. */
#pragma once

#include "bind/analysis.h"

/* Reads a file of the tree that is not parsed. NULL if there is none. */
char *read_input(const Analysis *analysis, const char *path);
ParserOptions parser_options(const Model *model, const CheckOptions *options);
Unit *take_in(Analysis *analysis, const Parsed *parsed);
/* Parses and links the files that are wanted. Returns whether there were any. */
bool gather(Analysis *analysis);
