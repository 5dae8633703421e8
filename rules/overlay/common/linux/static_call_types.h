/* See static_call.h. */
#include_next <linux/static_call_types.h>

#undef static_call
#define static_call(name) ((__typeof__(STATIC_CALL_TRAMP(name)) *)STATIC_CALL_KEY(name).func)
#undef static_call_mod
#define static_call_mod(name) static_call(name)
