/* Runs the boot code, to learn what the state variables hold in the end and before it. */
#pragma once

#include "eval/run.h"

typedef struct {
    Entity *function;
    Term *when; /* on which machines the kernel starts here */
} BootEntry;

/* A fact that reads as false until a function has been called. */
typedef struct {
    Term *fact;
    Entity *decider;
} BootGate;

typedef struct {
    GPtrArray *variables; /* Entity */
    GArray *entries;      /* BootEntry */
    GArray *gates;        /* BootGate */
    GPtrArray *ends;      /* names of functions at whose call the boot is over */
    GPtrArray *sections;  /* how functions that exist only for the boot are marked */
} BootPlan;

/* A stretch of the boot in which no state variable changes. */
typedef struct {
    GHashTable *state; /* variable -> Value */
    Term *when;
    /* These are NULL in the last phase, in which anything can run. */
    GHashTable *functions; /* each that can run -> the Point in the boot code that leads to it */
    GPtrArray *unloaded; /* the names of functions that it calls and whose bodies are not loaded */
    GHashTable *so_far;  /* those that can have run by its end */
} Phase;

/* The last phase, in which no variable has a value yet. */
Phase *phase_after_boot(void);
void set_state(Phase *phase, Entity *variable, Value value);
void phase_free(void *pointer);

/* The functions that the boot must be followed through. Their callers need loading. */
GHashTable *boot_chain(const BootPlan *plan);

bool boot_only(const BootPlan *plan, const Entity *function);

/* The phases, the last one first. NULL if the boot cannot be followed to its end. */
GPtrArray *boot_phases(Program *program, const BootPlan *plan);
