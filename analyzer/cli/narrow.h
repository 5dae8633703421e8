/* Cuts results down to the files of a selection. */
#pragma once

#include "cli/cli.h"
#include "kbuild/selection.h"

/* Keeps the findings whose cause, trace or stores lie in it. */
void narrow_findings(const Selection *selection, Results *results);
/* Likewise, but keeps all those of the flow engine, which looks everywhere. */
void narrow_searched_findings(const Selection *selection, Results *results);
/* The findings, the notes and the counts; and says which of its files were not analysed. */
void narrow_results(const Session *session, Results *results);
