rule: nonpresent-global
arch: x86
severity: warning
summary: A stored entry can lack PRESENT and have a bit 8 that came from GLOBAL.
description: |
  In a present entry bit 8 is GLOBAL. In one that is not present Linux reads it as PROTNONE, and
  pte_present() answers yes. So clearing PRESENT and leaving GLOBAL makes an unmapped page look
  mapped. A bit 8 that comes from _PAGE_PROTNONE or PAGE_NONE is meant that way, and is right.
wrong: |
  set_pte(ptep, __pte(pte_val(*ptep) & ~_PAGE_PRESENT));
right: |
  set_pte(ptep, __pte(pte_val(*ptep) & ~(_PAGE_PRESENT | _PAGE_GLOBAL)));
fix: clear _PAGE_GLOBAL together with _PAGE_PRESENT, and set it only in a present entry
highlight: GLOBAL
checks:
  - when: "!new.PRESENT && new.GLOBAL && !new.aliased && !short_lived"
    message: entry is not present but has _PAGE_GLOBAL, so pte_present() still says yes
    explain: [new.PRESENT, new.GLOBAL]
    blame: operation
  - when: "!new.PRESENT && new.GLOBAL && !new.aliased && short_lived"
    severity: note
    message: entry of a boot table is not present but has _PAGE_GLOBAL
    explain: [new.PRESENT, new.GLOBAL]
    blame: operation
