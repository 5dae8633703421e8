/*
 * Stands in for the header that has the typedefs of entry values, and gives them one __bitwise
 * type. sparse then names the other type wherever a whole value is assigned, passed or returned.
 *
 * A low flag stays a plain integer, since a shift takes the type away, and so does any value that
 * was ANDed with one. Only what can still hold _PAGE_NX keeps the type.
 *
 * Included twice: before the tree's header, to move its typedefs aside, and after it.
 */
#ifndef pteval_t

#define pteval_t plain_pteval_t
#define pmdval_t plain_pmdval_t
#define pudval_t plain_pudval_t
#define p4dval_t plain_p4dval_t
#define pgdval_t plain_pgdval_t
#define pgprotval_t plain_pgprotval_t

#else

#undef pteval_t
#undef pmdval_t
#undef pudval_t
#undef p4dval_t
#undef pgdval_t
#undef pgprotval_t

#ifndef PTEFLOW_ENTRY_BITS
#define PTEFLOW_ENTRY_BITS

typedef plain_pteval_t __attribute__((bitwise)) entry_bits;
typedef entry_bits pteval_t, pmdval_t, pudval_t, p4dval_t, pgdval_t, pgprotval_t;

#define PTEFLOW_AS(type, value) ((__attribute__((force)) type)(value))

#undef _PAGE_NX
#define _PAGE_NX PTEFLOW_AS(entry_bits, 1ULL << 63)

/* Numbers whose names look like those of flags. */
typedef int __attribute__((bitwise)) bit_number;
typedef int __attribute__((bitwise)) cache_mode;

#define _PAGE_CACHE_MODE_WC PTEFLOW_AS(cache_mode, _PAGE_CACHE_MODE_WC)
#define _PAGE_CACHE_MODE_UC_MINUS PTEFLOW_AS(cache_mode, _PAGE_CACHE_MODE_UC_MINUS)
#define _PAGE_CACHE_MODE_UC PTEFLOW_AS(cache_mode, _PAGE_CACHE_MODE_UC)
#define _PAGE_CACHE_MODE_WT PTEFLOW_AS(cache_mode, _PAGE_CACHE_MODE_WT)
#define _PAGE_CACHE_MODE_WP PTEFLOW_AS(cache_mode, _PAGE_CACHE_MODE_WP)

#ifdef _PAGE_BIT_PRESENT
enum { plain_bit_present = _PAGE_BIT_PRESENT };
#undef _PAGE_BIT_PRESENT
#define _PAGE_BIT_PRESENT PTEFLOW_AS(bit_number, plain_bit_present)
#endif
#ifdef _PAGE_BIT_RW
enum { plain_bit_rw = _PAGE_BIT_RW };
#undef _PAGE_BIT_RW
#define _PAGE_BIT_RW PTEFLOW_AS(bit_number, plain_bit_rw)
#endif
#ifdef _PAGE_BIT_GLOBAL
enum { plain_bit_global = _PAGE_BIT_GLOBAL };
#undef _PAGE_BIT_GLOBAL
#define _PAGE_BIT_GLOBAL PTEFLOW_AS(bit_number, plain_bit_global)
#endif
#ifdef _PAGE_BIT_NX
enum { plain_bit_nx = _PAGE_BIT_NX };
#undef _PAGE_BIT_NX
#define _PAGE_BIT_NX PTEFLOW_AS(bit_number, plain_bit_nx)
#endif

/* A warning that shows that the overlay is in effect. */
static plain_pteval_t pteflow_overlay_is_on = _PAGE_NX;

#endif
#endif
