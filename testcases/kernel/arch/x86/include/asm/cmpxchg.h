#pragma once

/* The analyzer's overlay replaces these three, as it replaces a real kernel's assembly. */
#define __xchg_op(ptr, arg, op, lock) __atomic_exchange_n(ptr, arg, __ATOMIC_SEQ_CST)
#define __raw_cmpxchg(ptr, old, new, size, lock) __sync_val_compare_and_swap(ptr, old, new)
#define __raw_try_cmpxchg(ptr, old, new, size, lock)                                               \
    __atomic_compare_exchange_n(ptr, old, new, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

#define xchg(ptr, new) __xchg_op(ptr, new, xchg, "")
#define cmpxchg(ptr, old, new) __raw_cmpxchg(ptr, old, new, sizeof *(ptr), "")
#define try_cmpxchg(ptr, old, new) __raw_try_cmpxchg(ptr, old, new, sizeof *(ptr), "")
