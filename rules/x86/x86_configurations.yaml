# The configurations from which a check starts if it is given none. A kernel ignores the options
# that it does not have.
model: x86

configurations:
  - name: x86-64
    from: arch/x86/configs/x86_64_defconfig
    enable: [64BIT, TRANSPARENT_HUGEPAGE, USERFAULTFD, CHECKPOINT_RESTORE, MEM_SOFT_DIRTY, KSM,
             NUMA_BALANCING, MEMORY_HOTPLUG, MEMORY_HOTREMOVE, ZONE_DEVICE, DEVICE_PRIVATE,
             MEMORY_FAILURE, FS_DAX, X86_USER_SHADOW_STACK, X86_X2APIC, AMD_MEM_ENCRYPT,
             INTEL_TDX_GUEST, VIRT_DRIVERS, SEV_GUEST, TDX_GUEST_DRIVER, XEN, XEN_PV, XEN_PVH,
             HYPERV, HYPERV_NET, UIO, UIO_HV_GENERIC, KVM, KVM_INTEL, KVM_AMD, BPF_SYSCALL, BPF_JIT,
             FUNCTION_TRACER, KEXEC_FILE, KASAN, KFENCE, MMIOTRACE, DEBUG_PAGEALLOC, DEBUG_VM]
    # This self-test writes nonsense entries on purpose.
    disable: [DEBUG_VM_PGTABLE]
    fixed: [64BIT]
    variables: [BITS=64]
    reason: What distributions turn on that writes entries, and the debugging aids that do.
  - name: x86-32
    from: arch/x86/configs/i386_defconfig
    enable: [HIGHMEM64G, X86_PAE, PAGE_TABLE_ISOLATION, MITIGATION_PAGE_TABLE_ISOLATION,
             TRANSPARENT_HUGEPAGE, USERFAULTFD, KSM]
    disable: [64BIT, HIGHMEM4G]
    fixed: [64BIT]
    variables: [BITS=32]
    also_for:
      - '^-.*\b(?:\w+val_t|u64|phys_addr_t)\b(?s:.*)^\+.*\b(?:long|int|u32)\b'
      - '^\+.*\b(?:long|int|u32)\b.*[=)].*(?:(?:pte|pmd|pud|pgd|pgprot)_(?:val|flags)\(|\b_PAGE_NX\b)'
    reason: With PAE an entry is wider than a long, so a change of type can lose flags only here.
