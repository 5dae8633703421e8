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

#undef _PAGE_NX
#define _PAGE_NX ((__attribute__((force)) entry_bits)(1ULL << 63))

/* A warning that shows that the overlay is in effect. */
static plain_pteval_t pteflow_overlay_is_on = _PAGE_NX;

#endif
#endif
