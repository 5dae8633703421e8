# Rules that use each name that the models of release 0.1.0 gave to conditions on a store.
rule: released-names
arch: x86
severity: note
summary: All at once.
fix: none
checks:
  - message: all at once
    when: >
      in.vmalloc && in.vmemmap && new.PRESENT && new.RW && new.USER && new.PWT && new.PCD && new.ACCESSED
      && new.DIRTY && new.PSE && new.GLOBAL && new.NX && new.PAT && new.PAT_LARGE && new.SPECIAL &&
      new.SOFT_DIRTY && new.UFFD_WP && new.DEVMAP && new.SAVED_DIRTY && new.PKEY && PGE && PTI && PCID &&
      NX && XENPV && X86_64 && INVERTS_FRAMES && SHADOW_STACKS && in.entry_area && in.espfix && in.clone
      && in.ldt && in.temporary_mm && in.direct_map && in.fixmap && in.early_fixmap && in.decompressor &&
      in.image_tables && in.boot_tables && in.xen_pv && in.identity && in.attributes && in.alias &&
      in.startup && in.large_as_pte && in.make_executable_or_writable && in.change_rights && in.firmware
      && in.trampoline && in.make_global && in.make_nonglobal && via.invalidation && via.shadow_stack &&
      via.fixed_rights && via.pmd_flags && leaf && global && shared && before_features && stays_present &&
      short_lived && absent_with_pse && exposes_frame && writable_code && may_be_writable_code &&
      on_image_only
---
rule: released-names
arch: arm64
severity: note
summary: All at once.
fix: none
checks:
  - message: all at once
    when: >
      in.vmalloc && in.vmemmap && new.VALID && new.TABLE && new.USER && new.RDONLY && new.AF && new.NG &&
      new.WRITE && new.PXN && new.UXN && new.GP && new.CONT && new.DIRTY && new.SPECIAL && new.DEVMAP &&
      new.MEMORY_TYPE && new.PRESENT_INVALID && KPTI && RODATA && in.trampoline && in.fixmap &&
      in.firmware && in.identity && in.image && in.direct_map && in.any_level && in.transition &&
      in.attributes && in.make_executable_or_writable && via.swap_encoding && leaf && global && efi &&
      own_space && stays_valid && writable && was_writable
---
rule: released-names
arch: riscv
severity: note
summary: All at once.
fix: none
checks:
  - message: all at once
    when: >
      in.vmalloc && in.vmemmap && new.PRESENT && new.READ && new.WRITE && new.EXEC && new.USER &&
      new.GLOBAL && new.ACCESSED && new.DIRTY && new.SPECIAL && new.DEVMAP && new.NAPOT && new.MEMORY_TYPE
      && STRICT_RWX && in.fixmap && in.firmware && in.guest && in.boot_tables && in.image && in.direct_map
      && in.transition && in.make_executable_or_writable && via.final_rights && for_boot && leaf && global
      && efi && own_space && stays_present
