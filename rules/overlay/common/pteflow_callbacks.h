/* For the model's code that stands for functions which call back. */
int pteflow_any(void);
void *pteflow_any_entry(void);

#define pteflow_visit(callback, ...)                                                               \
    if ((callback) && pteflow_any())                                                               \
    result = (callback)(__VA_ARGS__)

/* A page-table walk as its callbacks see it: any entries, of any levels. */
#define pteflow_walk(start, end, ops, space, data)                                                 \
    struct mm_walk walk = {.ops = pteflow_any_entry(), .mm = (space), .private = (data)};          \
    int result = pteflow_any();                                                                    \
    while (pteflow_any()) {                                                                        \
        pteflow_visit((ops)->pgd_entry, pteflow_any_entry(), start, end, &walk);                   \
        pteflow_visit((ops)->p4d_entry, pteflow_any_entry(), start, end, &walk);                   \
        pteflow_visit((ops)->pud_entry, pteflow_any_entry(), start, end, &walk);                   \
        pteflow_visit((ops)->pmd_entry, pteflow_any_entry(), start, end, &walk);                   \
        pteflow_visit((ops)->pte_entry, pteflow_any_entry(), start, end, &walk);                   \
        pteflow_visit((ops)->pte_hole, start, end, pteflow_any(), &walk);                          \
    }                                                                                              \
    return result
