#pragma once

#include <asm/pgtable_types.h>

#define _PAGE_PAT ((pteval_t)1 << 7)
#define _PAGE_SPECIAL ((pteval_t)1 << 9)
#define _PAGE_UFFD_WP ((pteval_t)1 << 10)
#define _PAGE_SOFT_DIRTY ((pteval_t)1 << 11)
#define _PAGE_PAT_LARGE ((pteval_t)1 << 12)
#define _PAGE_DEVMAP ((pteval_t)1 << 57)
#define _PAGE_SAVED_DIRTY ((pteval_t)1 << 58)
#define _PAGE_PKEY_MASK ((pteval_t)15 << 59)
#define _PAGE_ENC ((pteval_t)1 << 52)
