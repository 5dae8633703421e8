#pragma once

/* The analyzer's overlay supplies the wrapper. */
#define cmpxchg_relaxed(ptr, old, new) __cmpxchg_wrapper(, ptr, old, new)
