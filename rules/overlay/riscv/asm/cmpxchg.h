#include_next <asm/cmpxchg.h>

#include "../../exchange.h"

#undef arch_xchg
#define arch_xchg(ptr, new) pteflow_xchg(ptr, new)
#undef arch_xchg_relaxed
#define arch_xchg_relaxed(ptr, new) pteflow_xchg(ptr, new)
#undef arch_cmpxchg
#define arch_cmpxchg(ptr, old, new) pteflow_cmpxchg(ptr, old, new)
#undef arch_cmpxchg_relaxed
#define arch_cmpxchg_relaxed(ptr, old, new) pteflow_cmpxchg(ptr, old, new)
