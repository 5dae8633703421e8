#pragma once

#define __swp_entry(type, offset) __pte((type) << SWAP_TYPE_SHIFT | (offset) << 12)
#define __swp_type(entry) (pte_val(entry) >> SWAP_TYPE_SHIFT & 0x1f)
#define __swp_offset(entry) (pte_val(entry) >> 12)
