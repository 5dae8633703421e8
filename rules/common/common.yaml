# What the models of several architectures have in common. docs/rules.md describes the keys.
model: arm64, riscv

# clang builds for every architecture, so one set of packages serves all.
toolchain: LLVM=-19
toolchain_programs: [clang-19, ld.lld-19, llvm-objcopy-19]
toolchain_packages: [clang-19, lld-19, llvm-19]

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
# Treated alike, since they pass through more code than can be followed: what a fault or a walk found.
saved_entries: [vm_fault.orig_pte, vm_fault.orig_pmd, folio_walk.pte, folio_walk.pmd, folio_walk.pud]

includes: [linux/pagewalk.h, linux/stop_machine.h, linux/smp.h, pteflow_callbacks.h]
leaves:
  - names: [walk_kernel_page_table_range, walk_kernel_page_table_range_lockless]
    code: >
      int LEAF(unsigned long start, unsigned long end, const struct mm_walk_ops *ops, pgd_t *pgd, void *private) {
      pteflow_walk(start, end, ops, &init_mm, private); }
    reason: Hands entries to the callbacks, through code that the walks of processes share.
  - names: [walk_page_range_novma, walk_page_range_debug]
    code: >
      int LEAF(struct mm_struct *mm, unsigned long start, unsigned long end, const struct mm_walk_ops *ops, pgd_t *pgd, void *private) {
      pteflow_walk(start, end, ops, mm, private); }
    reason: Likewise.

  - names: [stop_machine, stop_machine_cpuslocked, stop_machine_from_inactive_cpu]
    code: int LEAF(int (*call)(void *), void *data) { int result; do result = call(data); while (pteflow_any()); return result; }
    reason: Other CPUs make the call, and find it in a queue.
  - names: [stop_one_cpu, stop_core_cpuslocked, smp_call_on_cpu]
    code: int LEAF(unsigned int cpu, int (*call)(void *), void *data) { int result = pteflow_any(); while (pteflow_any()) result = call(data); return result; }
    reason: Likewise.
  - names: [work_on_cpu, work_on_cpu_key]
    code: long LEAF(int cpu, long (*call)(void *), void *data) { return call(data); }
    reason: Likewise.
  - names: [on_each_cpu, smp_call_function]
    code: int LEAF(void (*call)(void *), void *data) { while (pteflow_any()) call(data); return 0; }
    reason: Likewise.
  - names: [on_each_cpu_mask, smp_call_function_many, smp_call_function_any]
    code: int LEAF(const void *cpus, void (*call)(void *), void *data) { while (pteflow_any()) call(data); return pteflow_any(); }
    reason: Likewise.
  - names: smp_call_function_single
    code: int LEAF(int cpu, void (*call)(void *), void *data) { if (pteflow_any()) call(data); return pteflow_any(); }
    reason: Likewise.
  - names: on_each_cpu_cond_mask
    code: >
      void LEAF(bool (*wanted)(int, void *), void (*call)(void *), void *data) {
      while (pteflow_any()) if (!wanted || wanted(pteflow_any(), data)) call(data); }
    reason: Likewise.

  - names: [memset64, __memset64]
    code: void *LEAF(u64 *p, u64 value, unsigned long count) { for (unsigned long i = 0; i < count; i++) p[i] = value; return p; }
    reason: Assembly.
  - names: [memset32, __memset32]
    code: void *LEAF(u32 *p, u32 value, unsigned long count) { for (unsigned long i = 0; i < count; i++) p[i] = value; return p; }
    reason: Assembly.
  - names: clear_page
    code: void LEAF(void *page) { __builtin_memset(page, 0, 4096); }
    reason: Assembly.
  - names: copy_page
    code: void LEAF(void *to, const void *from) { __builtin_memcpy(to, from, 4096); }
    reason: Assembly.
  - names: [kmem_cache_free, free_pages, __free_pages]
    code: void LEAF(void) {}
    reason: What the allocator writes into freed memory is no entry, and no value of a field.
  - names: [atomic64_and, atomic64_fetch_and, arch_atomic64_and, arch_atomic64_fetch_and]
    code: u64 LEAF(u64 n, u64 *p) { u64 was = *p; *p = was & n; return was; }
    reason: Assembly.
  - names: [atomic64_andnot, atomic64_fetch_andnot, arch_atomic64_andnot, arch_atomic64_fetch_andnot]
    code: u64 LEAF(u64 n, u64 *p) { u64 was = *p; *p = was & ~n; return was; }
    reason: Assembly.
  - names: [atomic64_or, atomic64_fetch_or, arch_atomic64_or, arch_atomic64_fetch_or]
    code: u64 LEAF(u64 n, u64 *p) { u64 was = *p; *p = was | n; return was; }
    reason: Assembly.
  - names: [atomic64_xor, atomic64_fetch_xor, arch_atomic64_xor, arch_atomic64_fetch_xor]
    code: u64 LEAF(u64 n, u64 *p) { u64 was = *p; *p = was ^ n; return was; }
    reason: Assembly.
  - names: [atomic64_add, atomic64_fetch_add, arch_atomic64_add, arch_atomic64_fetch_add]
    code: u64 LEAF(u64 n, u64 *p) { u64 was = *p; *p = was + n; return was; }
    reason: Assembly.
  - names: [atomic64_sub, atomic64_fetch_sub, arch_atomic64_sub, arch_atomic64_fetch_sub]
    code: u64 LEAF(u64 n, u64 *p) { u64 was = *p; *p = was - n; return was; }
    reason: Assembly.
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
