/* A page-table walk as its callbacks see it: one entry of any level. */
void *pteflow_any_entry(void);
int pteflow_any_level(void);

#define pteflow_visit(callback, start, end, walk)                                                  \
    ((callback) ? (callback)(pteflow_any_entry(), start, end, walk) : 0)

#define pteflow_walk(start, end, ops, ...)                                                         \
    (pteflow_any_level()   ? pteflow_visit((ops)->pte_entry, start, end, (__VA_ARGS__))            \
     : pteflow_any_level() ? pteflow_visit((ops)->pmd_entry, start, end, (__VA_ARGS__))            \
     : pteflow_any_level() ? pteflow_visit((ops)->pud_entry, start, end, (__VA_ARGS__))            \
                           : pteflow_visit((ops)->p4d_entry, start, end, (__VA_ARGS__)))
