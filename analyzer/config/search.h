/*
 * Finds the fewest changes to a configuration that make conditions hold. Kconfig's rules become a
 * formula, as far as the conditions lead into them. A module counts as built in, and what Kconfig
 * asks the compiler is taken from the configuration. So an answer is a proposal, which the tree's
 * own Kconfig has to confirm.
 */
#pragma once

#include "config/kconfig.h"
#include "config/settings.h"

typedef struct Search Search;

typedef struct {
    const char *name;
    bool is_on;
    bool is_change; /* else it only says what the start leaves open */
} Choice;

/* The options in `fixed` stay as they are in the start. */
Search *search_new(const Kconfig *kconfig, Settings *start, const GPtrArray *fixed);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* Takes a condition as conditions.h gives them, unless it cannot hold with those taken so far. */
bool search_take(Search *search, const char *condition);
/* Forgets the conditions. */
void search_restart(Search *search);
/* Choice: what to set so that all that were taken hold. */
GArray *search_propose(Search *search);
/* Compares the latest proposal with what Kconfig made of it, and rules out one thing in which they
 * differ. False if there is none. */
bool search_learn(Search *search, Settings *outcome);
