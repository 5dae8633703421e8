# The configuration from which a check starts if it is given none.
model: arm64

configurations:
  - name: arm64
    from: arch/arm64/configs/defconfig
    enable: [TRANSPARENT_HUGEPAGE, USERFAULTFD, CHECKPOINT_RESTORE, ZONE_DEVICE, KEXEC_FILE,
             KASAN, KFENCE, DEBUG_PAGEALLOC, DEBUG_VM]
    # This self-test writes nonsense entries on purpose.
    disable: [DEBUG_VM_PGTABLE]
    reason: Its defconfig is wide already, but for these.
