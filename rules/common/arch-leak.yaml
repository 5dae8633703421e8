rule: arch-leak
severity: warning
summary: Code built for other architectures uses an x86-only flag or mask.
description: |
  mm/, kernel/ and the other generic folders are compiled for every architecture, and most have no
  _PAGE_NX, _PAGE_GLOBAL or __default_kernel_pte_mask. An x86 build does not show the breakage.
  cocci/arch_leak.cocci finds it; the flow engine has no check for this rule.
wrong: |
  prot = __pgprot(pgprot_val(prot) | _PAGE_NX);
right: |
  prot = pgprot_nx(prot);
fix: use a helper that every architecture has, or move the code to arch/x86
