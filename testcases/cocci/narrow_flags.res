pteval_t flags = pte_flags(entry);
pteval_t nx = pte_val(entry) & _PAGE_NX;
