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

enum { MAX_SWAPFILES = 29, SWP_MIGRATION_READ = MAX_SWAPFILES, SWP_MIGRATION_WRITE, SWP_MARKER };

#define swp_type(place) ((place).val >> SWAP_OFFSET_BITS)
#define swp_offset(place) ((place).val & ((1UL << SWAP_OFFSET_BITS) - 1))
#define make_readable_migration_entry(frame) swp_entry(SWP_MIGRATION_READ, frame)
#define make_writable_migration_entry(frame) swp_entry(SWP_MIGRATION_WRITE, frame)
#define is_writable_migration_entry(place) (swp_type(place) == SWP_MIGRATION_WRITE)

static inline bool is_migration_entry(swp_entry_t place)
{
    return swp_type(place) == SWP_MIGRATION_READ || is_writable_migration_entry(place);
}

static inline pmd_t swp_entry_to_pmd(swp_entry_t place)
{
    return __pmd(pte_val(swp_entry_to_pte(place)));
}

static inline swp_entry_t pmd_to_swp_entry(pmd_t entry)
{
    return pte_to_swp_entry(__pte(pmd_val(entry)));
}
