// SPDX-License-Identifier: GPL-2.0-only
/// Filter __PAGE_KERNEL and its kin with __default_kernel_pte_mask.  They hold
/// _PAGE_GLOBAL, which under PTI leaves the mapping in the TLB while user code
/// runs.
///
//# The protection or entry must be built in the same function.  Any later use
//# of the default mask is taken to filter it.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: __PAGE_KERNEL
//
// Rule: unfiltered-global
// Arch: x86
// Pick: __PAGE_KERNEL
// Pick: (__p(te|md|ud|gprot)|native_make_p(te|md|ud))\(
// Finding: a raw __PAGE_KERNEL value reaches a mapping, which is then global under PTI

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

@seen@
identifier raw =~ "^__PAGE_KERNEL";
position s;
@@

  raw@s

@builds@
identifier raw;
identifier make =~ "^(__p(te|md|ud|gprot)|native_make_p(te|md|ud))$";
position seen.s;
@@

  make(<+... raw@s ...+>)

@builds_later exists@
identifier v, raw;
identifier make =~ "^(__p(te|md|ud|gprot)|native_make_p(te|md|ud))$";
assignment operator op;
position seen.s;
@@

  v op (<+... raw@s ...+>)
  ... when any
  make(<+... v ...+>)

// A helper or macro that takes the value on its way may well filter it.
@wrapped@
identifier raw;
identifier make =~ "^(__p(te|md|ud|gprot)|native_make_p(te|md|ud))$";
identifier helper !~ "^(__p(te|md|ud|gprot)|pgprot_val|__sme_set|pfn_p(te|md|ud))$";
position seen.s;
@@

  make(<+... helper(..., <+... raw@s ...+>, ...) ...+>)

// The fixmap calls apply the default mask themselves.
@together@
expression whole;
identifier raw;
identifier filter =~ "^(__default_kernel_pte_mask|__pgprot_mask|p(te|md|ud)_clrglobal|(__|native_)set_fixmap)$";
position seen.s;
@@

(
  whole
&
  (<+... raw@s ...+>)
&
  \((<+... filter ...+>)\|(<+... ~(<+... _PAGE_GLOBAL ...+>) ...+>)\)
)

@after exists@
identifier raw;
identifier filter =~ "^(__default_kernel_pte_mask|__pgprot_mask|p(te|md|ud)_clrglobal|(__|native_)set_fixmap)$";
position seen.s;
@@

  raw@s
  ... when any
  \(filter\|~(<+... _PAGE_GLOBAL ...+>)\)

// The user page tables map these areas too, so they are meant to be global.
@shared@
identifier raw;
identifier area =~ "^(init_espfix_ap|cea_set_pte)$";
position seen.s;
@@

  area(...) { <+... raw@s ...+> }

@found depends on (builds || builds_later) && !wrapped && !together && !after && !shared@
identifier flag;
position seen.s;
position p;
@@

  flag@s@p

// Other architectures have flags of the same names.  With -D anywhere, the path does not count.
@script:python depends on !anywhere@
p << found.p;
@@

import os
path = os.path.relpath(p[0].file, os.getenv("srctree", "."))
cocci.include_match(path.startswith("arch/x86/") or not path.startswith("arch/"))

// With -D line=N, only the match on that line is patched.
@script:python depends on patch@
p << found.p;
line << virtual.line;
@@

cocci.include_match(p[0].line == line)

@depends on patch@
identifier raw;
position found.p;
@@

(
- __pgprot(__PAGE_KERNEL@p)
+ PAGE_KERNEL
|
- __pgprot(__PAGE_KERNEL_RO@p)
+ PAGE_KERNEL_RO
|
- __pgprot(__PAGE_KERNEL_EXEC@p)
+ PAGE_KERNEL_EXEC
|
- __pgprot(__PAGE_KERNEL_IO@p)
+ PAGE_KERNEL_IO
|
- __pgprot(raw@p)
+ __pgprot(raw & __default_kernel_pte_mask)
|
- raw@p
+ (raw & __default_kernel_pte_mask)
)

@depends on context@
identifier flag;
position found.p;
@@

* flag@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: a raw __PAGE_KERNEL value reaches a mapping, which is then global under PTI")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: a raw __PAGE_KERNEL value reaches a mapping, which is then global under PTI")
