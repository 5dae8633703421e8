// SPDX-License-Identifier: GPL-2.0-only
/// Leave _PAGE_GLOBAL as it was when another attribute changes or a large page
/// is split.  Only set_memory_nonglobal() is there to clear it.
///
//# Attribute code is known by the names of its functions.  Code that also names
//# _PAGE_PRESENT is taken to unmap the page.
//
// Confidence: Medium
// Options: --no-includes --include-headers
// Keywords: _PAGE_GLOBAL, pte_clrglobal, pmd_clrglobal, pud_clrglobal
//
// Rule: implicit-global-clear
// Arch: x86
// Pick: (~|clear\w*\(|mask_clr)[^;{}]*_PAGE_GLOBAL|_clrglobal\(
// Pick: set_(memory|pages|direct_map)_|change_page_attr|split_|cpa_|_protections|_protnone_bits
// Finding: attribute code clears _PAGE_GLOBAL, which it is not meant to change

virtual context
virtual org
virtual report
virtual anywhere

@seen@
expression e;
identifier clear =~ "^(change_page_attr_clear|cpa_clear_pages_array|p(te|md|ud)_clear_flags)$";
identifier helper =~ "_clrglobal$";
position s;
@@

(
  ~(<+... _PAGE_GLOBAL@s ...+>)
|
  clear(..., <+... _PAGE_GLOBAL@s ...+>, ...)
|
  e.mask_clr = <+... _PAGE_GLOBAL@s ...+>
|
  helper@s(e)
)

@attribute@
identifier flag;
identifier change =~ "^_*(set_(memory|pages|direct_map)_|change_page_attr|(should_)?split_|cpa_|static_protections$|pgprot_clear_protnone_bits$)";
position seen.s;
@@

  change(...) { <+... flag@s ...+> }

@asked@
identifier flag;
position seen.s;
@@

  set_memory_nonglobal(...) { <+... flag@s ...+> }

@together@
expression whole;
identifier flag;
position seen.s;
@@

(
  whole
&
  (<+... flag@s ...+>)
&
  (<+... _PAGE_PRESENT ...+>)
)

@before exists@
identifier flag;
position seen.s;
@@

  _PAGE_PRESENT
  ... when any
  flag@s

@found depends on attribute && !asked && !together && !before@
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

@depends on context@
identifier flag;
position found.p;
@@

* flag@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: attribute code clears _PAGE_GLOBAL, which it is not meant to change")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: attribute code clears _PAGE_GLOBAL, which it is not meant to change")
