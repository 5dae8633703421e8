/* Checks on conversions that lose flags. */
#pragma once

#include "bind/situation.h"

void judge_loss(const Situation *situation, GPtrArray *drafts);
