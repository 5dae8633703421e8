/*
 * A paravirt call is assembly. Those that take an entry store it, and those that convert one change
 * only its frame, so say that in C and let the helpers around them be read. The macros have had
 * several lists of parameters; the operands have always come last.
 */
#include_next <asm/paravirt_types.h>

#if defined(PVOP_VCALL2) && defined(CONFIG_X86_64) && !defined(PTEFLOW_PARAVIRT_H)
#define PTEFLOW_PARAVIRT_H

static inline void native_set_pte(pte_t *, pte_t);
static inline void native_set_pmd(pmd_t *, pmd_t);
static inline void native_set_pud(pud_t *, pud_t);
static inline void native_set_p4d(p4d_t *, p4d_t);
static inline void native_set_pgd(pgd_t *, pgd_t);
unsigned long pteflow_paravirt_result(void);

#define pteflow_store_as(level, at, value, otherwise)                                              \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(at), level##_t *),               \
                          native_set_##level((level##_t *)(unsigned long)(at),                     \
                                             native_make_##level((unsigned long)(value))),         \
                          otherwise)
#define pteflow_store(at, value)                                                                   \
    pteflow_store_as(                                                                              \
        pte, at, value,                                                                            \
        pteflow_store_as(                                                                          \
            pmd, at, value,                                                                        \
            pteflow_store_as(                                                                      \
                pud, at, value,                                                                    \
                pteflow_store_as(p4d, at, value, pteflow_store_as(pgd, at, value, (void)0)))))
#define pteflow_convert(type, value)                                                               \
    __builtin_choose_expr(sizeof(type) == sizeof(pteval_t), (type)(value),                         \
                          (type)pteflow_paravirt_result())

#define pteflow_seventh(a, b, c, d, e, f, g, ...) g
#define pteflow_store_3(a, at, value) pteflow_store(at, value)
#define pteflow_store_4(a, b, at, value) pteflow_store(at, value)
#define pteflow_store_5(a, b, c, at, value) pteflow_store(at, value)
#define pteflow_store_6(a, b, c, d, at, value) pteflow_store(at, value)
#define pteflow_call_to_store(...)                                                                 \
    pteflow_seventh(__VA_ARGS__, pteflow_store_6, pteflow_store_5, pteflow_store_4,                \
                    pteflow_store_3, )(__VA_ARGS__)
#undef PVOP_VCALL2
#define PVOP_VCALL2 pteflow_call_to_store
#undef PVOP_VCALL4
#define PVOP_VCALL4 pteflow_call_to_store

#define pteflow_convert_3(type, a, value, ...) pteflow_convert(type, value)
#define pteflow_convert_4(type, a, b, value, ...) pteflow_convert(type, value)
/* With an alternative, two more arguments follow the operand. */
#define pteflow_call_to_convert(...)                                                               \
    pteflow_seventh(__VA_ARGS__, pteflow_convert_4, pteflow_convert_3, pteflow_convert_4,          \
                    pteflow_convert_3, )(__VA_ARGS__)
#undef PVOP_CALLEE1
#define PVOP_CALLEE1 pteflow_call_to_convert
#undef PVOP_ALT_CALLEE1
#define PVOP_ALT_CALLEE1 pteflow_call_to_convert

#endif
