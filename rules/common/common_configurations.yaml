# How `pteflow series` tells which changes have to do with page tables. docs/configurations.md
# describes the keys.
model: x86, arm64, riscv

# With the vocabulary: a changed line counts if it, or its function, has one of these words.
related_words:
  - '(?:\w+_)?(?:ptes?|pmd|pud|p4d|pgd)p?_\w+(?=\()'
  - '\w+_(?:ptes?|pmd|pud|p4d|pgd)(?=\()'
  - '\w*pgprot\w*'
  - 'P(?:TE|MD|UD|4D|GD)_[A-Z]\w+'
  - 'PAGE_(?:NONE|SHARED|COPY|READONLY)\w*'
  - '\w+_pte_mask'
  - 'set_(?:memory|direct_map|pages)_\w+'
  - '(?:io_)?remap_pfn_range\w*|vmf?_insert_\w+|apply_to_(?:existing_)?page_range|vmap|ioremap_prot'

# Every line of these counts: their constants and helpers shape entries without naming one.
related_paths:
  - 'arch/\w+/mm/.*'
  - 'arch/\w+/include/asm/(?:pg|page|tlb|mmu|fixmap|memory|mem_encrypt|set_memory|hugetlb|kernel-pgtable).*'
  - 'include/(?:linux|asm-generic)/(?:pgtable|pgalloc|huge_mm|swapops|leafops|set_memory).*'
  - 'mm/(?:Kconfig|Makefile).*'

# If no configuration builds such a line, the review is incomplete.
store_lines:
  - '\b_*(?:native_|xen_)?set_(?:huge_)?(?:ptes?|pmd|pud|p4d|pgd)\w*\('
  - '\b(?:pte|pmd|pud)p_(?:set|establish|modify_prot_commit)\w*\(|\bmodify_prot_commit_ptes\('
  - '\b(?:pmd|pud|p4d|pgd)_(?:populate|set_huge)\w*\('
  - '(?:\*|\bWRITE_ONCE\(\*)\w*(?:pte|pmd|pud|p4d|pgd)\w*(?: =[^=]|,)'
  - '\bvm_page_prot(?: [|&]?=[^=]|, \w+\))'

# `make prepare` makes headers from these, so a series that changes one gets a build of its own.
header_sources:
  - '.*/(?:\w+-offsets\w*|bounds)\.c'
  - 'arch/x86/include/asm/cpufeatures\.h'
header_tables:
  - '(?:arch|scripts)/.*\.tbl'
  - 'arch/arm64/tools/(?:cpucaps|sysreg)'
