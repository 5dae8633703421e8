#include_next <asm/cmpxchg.h>

#include "../../exchange.h"

#undef __xchg_wrapper
#define __xchg_wrapper(order, ptr, new) pteflow_xchg(ptr, new)
#undef __cmpxchg_wrapper
#define __cmpxchg_wrapper(order, ptr, old, new) pteflow_cmpxchg(ptr, old, new)
