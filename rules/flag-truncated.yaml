rule: flag-truncated
severity: error
summary: A flag is lost to a narrow type, a narrow complement or a bool.
description: |
  An entry can be wider than int and, with PAE, wider than unsigned long, and flags such as NX lie
  in its upper half. They are lost without a warning when the value passes through a narrower
  variable, parameter or result, or is ANDed with the complement of a narrower one. A bool holds
  only bit 0, so ANDing it with any other flag makes it false.
wrong: |
  unsigned long flags = pte_flags(pte);
right: |
  pteval_t flags = pte_flags(pte);
fix: hold the flags in pteval_t or pgprotval_t
