# The configuration from which a check starts if it is given none.
model: riscv

configurations:
  - name: riscv
    from: arch/riscv/configs/defconfig
    enable: [TRANSPARENT_HUGEPAGE, USERFAULTFD, CHECKPOINT_RESTORE, MEM_SOFT_DIRTY, KSM, NUMA,
             NUMA_BALANCING, MEMORY_HOTPLUG, MEMORY_HOTREMOVE, ZONE_DEVICE, HIBERNATION, KEXEC,
             KEXEC_FILE, KASAN, KFENCE, DEBUG_PAGEALLOC, DEBUG_VM]
    # This self-test writes nonsense entries on purpose.
    disable: [DEBUG_VM_PGTABLE]
    fixed: [MMU, 64BIT]
    reason: The options that write entries. The model is for 64 bits with an MMU.
