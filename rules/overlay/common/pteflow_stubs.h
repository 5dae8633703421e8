/* For the model's stubs, which stand for the kernel's C files where there are only headers. */
unsigned long pteflow_any_frame(void);

/* Stores a new entry somewhere in the address space. */
#define pteflow_map(space, entry) set_pte_at(space, pteflow_any_frame(), pteflow_any_entry(), entry)

/* Stubs that others call. They have the names of the model's contexts, and simpler parameters. */
void vmap_pte_range(pgprot_t prot);
void vmap_pfn_apply(pgprot_t prot);
int __change_page_attr_set_clr(struct mm_struct *space, unsigned long long set,
                               unsigned long long clear);

/* x86: sets and clears flags in an entry of the kernel. */
#define pteflow_change(set, clear) __change_page_attr_set_clr(&init_mm, set, clear)
/* x86: the flags with some other cache type. */
#define pteflow_with_cache_type(flags)                                                             \
    (((flags) & ~(_PAGE_PWT | _PAGE_PCD | _PAGE_PAT)) | cachemode2protval(1))
