/* SPDX-License-Identifier: GPL-2.0-only */
/* Macros that stand for a statement's head. spatch skips a function that has one it does not know.
 * For coccicheck: SPFLAGS="--macro-file .../macros.h" */
#define scoped_guard(args...) if (1)
#define scoped_cond_guard(args...) if (1)
#define scoped_class(args...) if (1)
#define __free(release)
#define __head
#define __ro_after_init
#define __maybe_unused
#define __always_inline inline
#define noinstr
