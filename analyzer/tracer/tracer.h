/* The tracer's log. A record is a use, who made it, an absolute path and a NUL. */
#pragma once

#define TRACE_VARIABLE "PTEFLOW_TRACE"
/* If not empty, the only folders that make's children may read besides the system's. They have no
 * links, and colons between them. */
#define READABLE_VARIABLE "PTEFLOW_READABLE"

typedef enum { TRACE_READ = 'r', TRACE_RUN = 'x', TRACE_LIST = 'l', TRACE_LOOK = 's' } TraceUse;

enum { TRACE_BY_MAKE = 'm', TRACE_BY_OTHER = 'o' };
