rule: mask-misuse
arch: x86
severity: error
summary: A mask is ORed into flags, has a wrong value, is used too early, or erases PROTNONE.
description: |
  __supported_pte_mask holds the bits that the machine allows, and __default_kernel_pte_mask is that
  less GLOBAL under PTI. Both have nearly all bits set, so they can only be ANDed with flags. Both
  are worked out during the boot, the supported mask first. And they say nothing about an entry that
  is not present, where bit 8 is PROTNONE and must survive.
wrong: |
  pgprot_val(prot) |= __supported_pte_mask;
right: |
  if (pgprot_val(prot) & _PAGE_PRESENT)
          pgprot_val(prot) &= __supported_pte_mask;
fix: AND the mask with the flags of a present entry
checks:
  - when: ors.supported || ors.default
    message: a mask is ORed into the flags, which sets nearly every bit of the entry
    explain: new.USER
    blame: operation
  - when: "!new.PRESENT && !new.GLOBAL && (erases.supported || erases.default)"
    message: a mask is applied to an entry that is not present, and erases _PAGE_PROTNONE
    explain: new.GLOBAL
    blame: operation
    fix: apply the mask only if _PAGE_PRESENT is set
  - at: boot
    when: booted && supported.GLOBAL != PGE
    requires: default
    message: __supported_pte_mask does not have _PAGE_GLOBAL exactly when the CPU has PGE
    explain: supported.GLOBAL
    fix: set _PAGE_GLOBAL in the mask if, and only if, the CPU has PGE
  - at: boot
    when: booted && supported.NX && !NX
    message: __supported_pte_mask keeps _PAGE_NX on a CPU without NX
    explain: supported.NX
    fix: clear _PAGE_NX from the mask if the CPU lacks NX
  - at: boot
    when: booted && default.GLOBAL && PTI
    message: __default_kernel_pte_mask keeps _PAGE_GLOBAL under PTI
    explain: default.GLOBAL
    fix: clear _PAGE_GLOBAL from the mask if PTI is on, and do so after PTI has been decided
  - at: boot
    when: booted && !default.GLOBAL && supported.GLOBAL && !PTI
    severity: warning
    message: __default_kernel_pte_mask lacks _PAGE_GLOBAL although PTI is off
    explain: default.GLOBAL
    fix: clear _PAGE_GLOBAL from the mask only if PTI is on
  - at: boot
    when: booted && default.NX != supported.NX
    message: the two masks disagree about _PAGE_NX
    explain: [default.NX, supported.NX]
    fix: derive the default mask from the supported one after NX has been probed
  - at: boot
    when: (booted || XENPV) && default.GLOBAL && !supported.GLOBAL
    severity: warning
    message: __default_kernel_pte_mask has _PAGE_GLOBAL while __supported_pte_mask does not
    explain: [supported.GLOBAL, default.GLOBAL]
    fix: clear _PAGE_GLOBAL from both masks together
  - at: early-store
    when: new.PRESENT && new.NX && !NX && !supported.NX
    message: entry has an unsupported _PAGE_NX, because __default_kernel_pte_mask is not set yet
    explain: new.NX
    blame: store
    fix: use __supported_pte_mask in code that runs before the default mask is set
