// SPDX-License-Identifier: GPL-2.0-only
/// Leave _PAGE_GLOBAL as it was when another attribute changes or a large page
/// is split.  Under PTI a page that turns global can be read through Meltdown,
/// so only set_memory_global() may set it.
///
//# Attribute code is known by the names of its functions.  _PAGE_GLOBAL that is
//# ANDed with something, such as the default mask, is not reported.
//
// Confidence: Medium
// Options: --no-includes --include-headers
// Keywords: _PAGE_GLOBAL, pte_mkglobal, pmd_mkglobal, pud_mkglobal
//
// Rule: implicit-global-set
// Arch: x86
// Pick: (\||set\w*\(|mask_set)[^;{}]*_PAGE_GLOBAL|_PAGE_GLOBAL\s*\||_mkglobal\(
// Pick: set_(memory|pages|direct_map)_|change_page_attr|split_|cpa_|_protections|_protnone_bits
// Finding: attribute code sets _PAGE_GLOBAL, which it is not meant to change

virtual context
virtual org
virtual report
virtual anywhere

@seen@
expression e;
identifier set =~ "^(change_page_attr_set|cpa_set_pages_array|p(te|md|ud)_set_flags)$";
identifier read =~ "^p(te|md|ud|gprot)_(val|flags)$";
identifier helper =~ "_mkglobal$";
position s;
@@

(
  e |= <+... _PAGE_GLOBAL@s ...+>
|
  read(e) | _PAGE_GLOBAL@s
|
  set(..., <+... _PAGE_GLOBAL@s ...+>, ...)
|
  e.mask_set = <+... _PAGE_GLOBAL@s ...+>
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

  set_memory_global(...) { <+... flag@s ...+> }

// What goes into a set of bits to take away is not set in the entry.
@masked@
expression e;
identifier flag;
identifier taken =~ "clr|clear|forbid";
position seen.s;
@@

(
  e & flag@s
|
  ~(<+... flag@s ...+>)
|
  <+... taken ...+> |= <+... flag@s ...+>
)

@found depends on attribute && !asked && !masked@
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

coccilib.org.print_todo(p[0], "WARNING: attribute code sets _PAGE_GLOBAL, which it is not meant to change")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: attribute code sets _PAGE_GLOBAL, which it is not meant to change")
