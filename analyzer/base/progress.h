/* One self-erasing status line on standard error, shown only on a terminal. */
#pragma once

#include "base/base.h"

void progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);

/* Whether the descriptor is a terminal that takes escape sequences. */
bool is_terminal(int descriptor);
