/* Which of the model's contexts a piece of code belongs to. */
#pragma once

#include "bind/situation.h"

bool is_member(const NameSet *set, const Entity *function);
/* A static function that only a context calls is part of it, as if it were written there. */
bool serves_only(const NameSet *context, const Entity *function);
bool is_within(const Situation *situation, const NameSet *context);
const char *situation_area(const Situation *situation);
/* Where the store, or the call that leads to it, stands in the function that names its area. */
Point area_point(const Situation *situation, Point site);
