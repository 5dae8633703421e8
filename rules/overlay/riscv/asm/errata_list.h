/* The memory type's bits come from assembly that is patched at boot. Say the same in C. */
#include_next <asm/errata_list.h>

extern _Bool pteflow_has_svpbmt, pteflow_has_thead_types;

#undef ALT_SVPBMT
#define ALT_SVPBMT(value, type)                                                                    \
    ((value) = pteflow_has_thead_types ? type##_THEAD : pteflow_has_svpbmt ? type##_SVPBMT : 0)

#if defined(CONFIG_ERRATA_THEAD_MAE) || defined(CONFIG_ERRATA_THEAD_PBMT)
#undef ALT_THEAD_PMA
#define ALT_THEAD_PMA(value)                                                                       \
    ((value) |= pteflow_has_thead_types && !((value) & _PAGE_MTMASK_THEAD) ? _PAGE_PMA_THEAD : 0)
#endif
