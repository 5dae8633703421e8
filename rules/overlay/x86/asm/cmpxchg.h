#include_next <asm/cmpxchg.h>

#include "../../exchange.h"

#undef __xchg_op
#define __xchg_op(ptr, arg, op, lock) pteflow_##op(ptr, arg)
#define pteflow_xadd(ptr, arg) pteflow_xchg(ptr, *pteflow_at + (arg))
#undef __raw_cmpxchg
#define __raw_cmpxchg(ptr, old, new, size, lock) pteflow_cmpxchg(ptr, old, new)
#undef __raw_try_cmpxchg
#define __raw_try_cmpxchg(ptr, old, new, size, lock) pteflow_try_cmpxchg(ptr, old, new)

#if defined(CONFIG_X86_32) && defined(arch_cmpxchg64)
#undef arch_cmpxchg64
#define arch_cmpxchg64 pteflow_cmpxchg
#endif
#if defined(CONFIG_X86_32) && defined(arch_try_cmpxchg64)
#undef arch_try_cmpxchg64
#define arch_try_cmpxchg64 pteflow_try_cmpxchg
#endif
