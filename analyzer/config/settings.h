/* The values that one configuration gives its options. */
#pragma once

#include "config/expression.h"

/* Interned name without CONFIG_ -> interned value. One that "is not set" has "n". */
typedef GHashTable Settings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, g_hash_table_unref)

/* From the text of a .config file. */
Settings *settings_read(const char *text);
/* NULL if it does not name the option. */
const char *setting_of(Settings *settings, const char *name);
bool setting_is_on(Settings *settings, const char *name);
/* The text with this value for the option, in place of any other. */
void set_option(GString *text, const char *name, const char *value);

/* The option that a macro of C stands for, or NULL. */
const char *option_of_macro(const char *macro);

/* Whether the condition, as conditions.h gives them, is sure to fail. Without settings, only what
 * fails in every configuration is. */
bool is_ruled_out(Settings *settings, const char *condition);
