/*
 * The real header makes the code that records and prints trace events, which is a third of the work
 * of parsing a file that has any, and writes no entry. A file that needs it fails to parse, and is
 * then parsed again on its own.
 */
#ifdef PTEFLOW_ALONE
#include_next <trace/define_trace.h>
#else
#undef TRACE_INCLUDE_FILE
#undef TRACE_INCLUDE_PATH
#endif
