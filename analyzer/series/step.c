#include "series/step.h"

void remark(const Step *step, Where where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    add_note(step->result->remarks, where, text);
}
