/*
 * Each tracepoint brings six functions of locking and bookkeeping, which write no entry. A file
 * that needs more of them than their names fails to parse, and is then parsed again on its own.
 */
#include_next <linux/tracepoint.h>

#if defined(TRACEPOINTS_ENABLED) && !defined(PTEFLOW_ALONE)
#undef __DECLARE_TRACE
#define __DECLARE_TRACE(name, parameters, ...)                                                     \
    extern struct tracepoint __tracepoint_##name;                                                  \
    int trace_##name##_enabled(), trace_##name##_rcuidle(), register_trace_##name(),               \
        unregister_trace_##name();                                                                 \
    static inline void trace_##name(parameters)                                                    \
    {                                                                                              \
    }
#endif
