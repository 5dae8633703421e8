# The configuration from which a check starts if it is given none.
model: arm64

configurations:
  - name: arm64
    from: arch/arm64/configs/defconfig
    enable: [TRANSPARENT_HUGEPAGE, USERFAULTFD, CHECKPOINT_RESTORE, ZONE_DEVICE, DEVICE_PRIVATE,
             KEXEC_FILE, KASAN, KFENCE, DEBUG_PAGEALLOC, DEBUG_VM]
    reason: Its defconfig is wide already, but for these.
