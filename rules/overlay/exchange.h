/*
 * The exchange macros are assembly, and libclang does not show what assembly does. These say the
 * same in C, so that an entry written through one of them is a store like any other.
 */
#ifndef PTEFLOW_EXCHANGE_H
#define PTEFLOW_EXCHANGE_H

#define pteflow_xchg(ptr, new)                                                                     \
    ({                                                                                             \
        __auto_type pteflow_at = (ptr);                                                            \
        __typeof__(*pteflow_at) pteflow_was = *pteflow_at;                                         \
        *pteflow_at = (__typeof__(pteflow_was))(new);                                              \
        pteflow_was;                                                                               \
    })

/* Another CPU may have been first, so a matching value does not make the exchange succeed. */
extern _Bool pteflow_wins_race(void);

/* On PAE, ties the half that is exchanged to the half that stays. A whole entry needs no tie. */
#define pteflow_half_matches(at, old) (sizeof(*(at)) == 8 || *(at) == *(old))

#define pteflow_try_cmpxchg(ptr, old, new)                                                         \
    ({                                                                                             \
        __auto_type pteflow_at = (ptr);                                                            \
        __typeof__(pteflow_at) pteflow_old = (__typeof__(pteflow_at))(old);                        \
        __typeof__(*pteflow_at) pteflow_new = (__typeof__(pteflow_new))(new);                      \
        _Bool pteflow_won = pteflow_wins_race() && pteflow_half_matches(pteflow_at, pteflow_old);  \
        if (pteflow_won)                                                                           \
            *pteflow_at = pteflow_new;                                                             \
        else                                                                                       \
            *pteflow_old = *pteflow_at;                                                            \
        pteflow_won;                                                                               \
    })

#define pteflow_cmpxchg(ptr, old, new)                                                             \
    ({                                                                                             \
        __typeof__(*(ptr)) pteflow_seen = (__typeof__(pteflow_seen))(old);                         \
        pteflow_try_cmpxchg(ptr, &pteflow_seen, new);                                              \
        pteflow_seen;                                                                              \
    })

#endif
