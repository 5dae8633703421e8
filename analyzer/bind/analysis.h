/* One check of one build: the model, the code loaded so far, and what has been found. */
#pragma once

#include "bind/binding.h"
#include "bind/machines.h"
#include "bind/options.h"
#include "load/loader.h"
#include "program/program.h"

typedef struct {
    const Model *model;
    Binding binding;
    const Build *build;
    Cache *cache;
    Files *files;
    const CheckOptions *options;
    Loader *loader;
    Program *program;
    Results *results;
    GHashTable *units;   /* Parsed -> Unit */
    GPtrArray *defined;  /* Entity: loaded, and not yet looked at by the survey */
    GPtrArray *troubled; /* Parsed: those with errors */
    GPtrArray *phases;   /* of the boot, the last one first */
    IrUnit *assembly;
    MachineList all_machines;
    GPtrArray *drafts;        /* Draft */
    GArray *area_stores;      /* AreaStore */
    GArray *broken_contracts; /* BrokenContract */
    GArray *ties;             /* Where: the places that tie a draft to the selected files */
    Digest premises;          /* of the probes and the boot, on which every task rests */
    GArray *excuses;          /* Excuse; only if the model is to be described */
} Analysis;

/* Returns the earlier one. With none, nothing is taken for an address and every bit is compared. */
static inline uint64_t set_frame_mask(const Analysis *analysis, uint64_t mask)
{
    uint64_t earlier = analysis->program->environment.frame_mask;
    terms_set_frame(analysis->program->environment.frame_mask = mask);
    return earlier;
}
