#include <pteflow_entry_bits.h>

#include_next <asm/pgtable_64_types.h>

#include <pteflow_entry_bits.h>
