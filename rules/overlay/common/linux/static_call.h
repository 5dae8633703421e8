/* A static call is patched into the code. Its key always holds the target too, so call through
 * that. */
#include_next <linux/static_call.h>

#undef static_call_cond
#define static_call_cond(name) !STATIC_CALL_KEY(name).func ? (void)0 : (void)static_call(name)
#undef static_call_update
#define static_call_update(name, target) ((void)(STATIC_CALL_KEY(name).func = (target)))
