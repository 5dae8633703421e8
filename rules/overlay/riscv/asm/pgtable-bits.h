/*
 * _PAGE_PROT_NONE is a bare other name for _PAGE_GLOBAL, which leaves no trace in the syntax tree.
 * Give it text and a type of its own, so that the bit's two meanings can be told apart.
 */
#include_next <asm/pgtable-bits.h>

#ifndef PTEFLOW_PGTABLE_BITS_H
#define PTEFLOW_PGTABLE_BITS_H

typedef int pteflow_flag_t;
enum { PTEFLOW_PROT_NONE = _PAGE_PROT_NONE };
#undef _PAGE_PROT_NONE
#define _PAGE_PROT_NONE ((pteflow_flag_t)PTEFLOW_PROT_NONE)

#endif
