# What the models of several architectures have in common. docs/rules.md describes the keys.
model: arm64, riscv

# clang builds for every architecture, so one set of packages serves all.
toolchain: LLVM=-19
toolchain_programs: [clang-19, ld.lld-19, llvm-objcopy-19]
toolchain_packages: [clang-19, lld-19, llvm-19]

includes: [linux/pagewalk.h, pteflow_walk.h]
leaves:
  - names: [walk_kernel_page_table_range, walk_kernel_page_table_range_lockless]
    code: >
      int LEAF(unsigned long start, unsigned long end, const struct mm_walk_ops *ops, pgd_t *pgd, void *private) {
      return pteflow_walk(start, end, ops, &(struct mm_walk){.ops = ops, .mm = &init_mm, .private = private}); }
    reason: Hands entries to the callbacks, through loops that lose track of their data.
  - names: walk_page_range_novma
    code: >
      int LEAF(struct mm_struct *mm, unsigned long start, unsigned long end, const struct mm_walk_ops *ops, pgd_t *pgd, void *private) {
      return pteflow_walk(start, end, ops, &(struct mm_walk){.ops = ops, .mm = mm, .private = private}); }
    reason: Likewise.

contexts:
  - name: vmalloc
    area: vmalloc
    functions: ['(vmap|ioremap)_(pages_)?(pte|pmd|pud|p4d)_range', vmap_pfn_apply, 'vmap_try_huge_\w+']
    reason: vmalloc(), vmap(), ioremap() and modules all map through these.
  - name: vmemmap
    area: vmemmap
    functions: 'vmemmap_\w+'
    reason: The array of struct page.
---
model: x86, arm64, riscv

vocabulary:
  - '(?:pte|pmd|pud|p4d|pgd|pgprot)(?:val)?_t'
  - '_*PAGE_KERNEL\w*'
  - '_PAGE_[A-Z]\w+'
  - '__(?:pte|pmd|pud|p4d|pgd|pgprot)'
  - 'set_(?:ptes?|pmd|pud|p4d|pgd)(?:_at)?'
  - '(?:vm_)?page_prot'

# Precompiled once. None of these may include trace/define_trace.h, which many files configure.
prelude:
  - linux/mm.h
  - linux/sched.h
  - linux/fs.h
  - linux/slab.h
  - linux/vmalloc.h
  - linux/highmem.h
  - linux/pagemap.h
  - linux/module.h
  - linux/device.h
  - linux/interrupt.h
  - linux/io.h
  - linux/uaccess.h
  - linux/swap.h
  - linux/hugetlb.h
  - linux/dma-mapping.h
  - linux/pci.h
  - linux/syscalls.h
  - linux/security.h
  - linux/perf_event.h
  - linux/efi.h
  - linux/acpi.h
  - linux/rmap.h
  - linux/mmu_notifier.h
  - linux/swapops.h
  - linux/leafops.h
  - linux/mm_inline.h
  - linux/backing-dev.h
  - linux/blkdev.h
  - linux/suspend.h
  - linux/kprobes.h
  - linux/debugfs.h
  - linux/memblock.h
  - linux/mman.h
  - linux/shmem_fs.h
  - linux/i2c.h
  - linux/iommu.h
  - asm/tlb.h
  - asm/pgalloc.h
  - asm/tlbflush.h
  - asm/fixmap.h
# The first three only prefix messages, or turn them on. The tracer defines the others for a moment,
# and a common header has a local variable of that name.
harmless_macros: [pr_fmt, dev_fmt, DEBUG, __field, __array]

types:
  - {role: entry, level: pte, names: pte_t}
  - {role: entry, level: pmd, names: pmd_t}
  - {role: entry, level: pud, names: pud_t}
  - {role: entry, level: top, names: [p4d_t, pgd_t]}
  - {role: raw-entry, level: pte, names: pteval_t}
  - {role: raw-entry, level: pmd, names: pmdval_t}
  - {role: raw-entry, level: pud, names: pudval_t}
  - {role: raw-entry, level: top, names: [p4dval_t, pgdval_t]}
  - {role: protection, names: [pgprot_t, pgprot, pgprotval_t]}
  - {role: address, names: [phys_addr_t, dma_addr_t]}
  - {role: space, names: [mm_struct, vm_area_struct, vm_area_desc]}

# Each user entry gets its flags from here. It is assumed to obey the rules, and checked when written.
# The others carry it from mmap(), through a driver's mmap_prepare(), to the new area.
slots: [vm_area_struct.vm_page_prot, mmap_state.page_prot, vm_area_desc.page_prot, 'mmap_action{start}.pgprot']

leaves:
  - names: [arch_set_bit, arch___set_bit, set_bit, __set_bit]
    code: void LEAF(unsigned long n, unsigned long *p) { p[n / BITS_PER_LONG] |= 1UL << n % BITS_PER_LONG; }
    reason: Assembly.
  - names: [arch_clear_bit, arch___clear_bit, clear_bit, __clear_bit]
    code: void LEAF(unsigned long n, unsigned long *p) { p[n / BITS_PER_LONG] &= ~(1UL << n % BITS_PER_LONG); }
    reason: Assembly.
  - names: [arch_change_bit, arch___change_bit, change_bit, __change_bit]
    code: void LEAF(unsigned long n, unsigned long *p) { p[n / BITS_PER_LONG] ^= 1UL << n % BITS_PER_LONG; }
    reason: Assembly.
  - names: [arch_test_and_set_bit, arch___test_and_set_bit, test_and_set_bit, __test_and_set_bit]
    code: >
      bool LEAF(unsigned long n, unsigned long *p) {
      unsigned long bit = 1UL << n % BITS_PER_LONG, was = p[n / BITS_PER_LONG];
      p[n / BITS_PER_LONG] = was | bit; return was & bit; }
    reason: Assembly.
  - names: [arch_test_and_clear_bit, arch___test_and_clear_bit, test_and_clear_bit, __test_and_clear_bit]
    code: >
      bool LEAF(unsigned long n, unsigned long *p) {
      unsigned long bit = 1UL << n % BITS_PER_LONG, was = p[n / BITS_PER_LONG];
      p[n / BITS_PER_LONG] = was & ~bit; return was & bit; }
    reason: Assembly.
