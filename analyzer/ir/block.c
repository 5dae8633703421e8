#include "ir/ir.h"

IrBlockFunction ir_block_function(const char *name, unsigned argument_count)
{
    const char *base = *name == '_' ? strrchr(name, '_') + 1 : name;
    if (argument_count != 3)
        return IR_NO_BLOCK;
    if (g_str_equal(base, "memset"))
        return IR_BLOCK_SET;
    return g_str_equal(base, "memcpy") || g_str_equal(base, "memmove") ? IR_BLOCK_COPY
                                                                       : IR_NO_BLOCK;
}
