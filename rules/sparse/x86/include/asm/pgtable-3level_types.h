#include <pteflow_entry_bits.h>

#include_next <asm/pgtable-3level_types.h>

#include <pteflow_entry_bits.h>
