#pragma once

#include <asm/swap.h>

typedef struct {
    unsigned long val;
} swp_entry_t;

#define SWAP_OFFSET_BITS 40

static inline swp_entry_t swp_entry(unsigned long type, unsigned long offset)
{
    return (swp_entry_t){type << SWAP_OFFSET_BITS | offset};
}

static inline pte_t swp_entry_to_pte(swp_entry_t place)
{
    return __swp_entry(place.val >> SWAP_OFFSET_BITS, place.val & ((1UL << SWAP_OFFSET_BITS) - 1));
}

static inline swp_entry_t pte_to_swp_entry(pte_t entry)
{
    return swp_entry(__swp_type(entry), __swp_offset(entry));
}
