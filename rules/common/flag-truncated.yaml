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
checks:
  - at: conversion
    when: by.narrowing
    message: flags pass through a type that is too narrow for them
  - at: conversion
    when: by.complement
    message: flags are ANDed with the complement of a narrower value, which clears their upper half
    fix: widen the value to pteval_t or pgprotval_t before taking its complement
  - at: conversion
    when: by.bool
    severity: warning
    message: a truth value is ANDed with flags, which tests only their bit 0
    fix: turn the flags into a truth value first, with !!
