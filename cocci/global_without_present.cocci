// SPDX-License-Identifier: GPL-2.0-only
/// Set _PAGE_GLOBAL only in an entry that is present.  In any other, bit 8 is
/// read as _PAGE_PROTNONE, so pte_present() says yes.
///
//# Any earlier use of _PAGE_PRESENT or of a p??_present() helper is taken as
//# the test, whichever way it goes.
//
// Confidence: Medium
// Options: --no-includes --include-headers
// Keywords: _PAGE_GLOBAL, pte_mkglobal, pmd_mkglobal, pud_mkglobal
//
// Rule: nonpresent-global
// Arch: x86
// Pick: (\||set_flags\()[^;{}~]*_PAGE_GLOBAL|_PAGE_GLOBAL\s*\||_mkglobal\(
// Pick: set_flags\(|_mkglobal\(|p(te|md|ud|gprot)_(val|flags)\(
// Finding: _PAGE_GLOBAL is set without a test of _PAGE_PRESENT

virtual context
virtual org
virtual report
virtual anywhere

@seen@
expression e;
identifier set =~ "^p(te|md|ud)_set_flags$";
identifier make_global =~ "^p(te|md|ud)_mkglobal$";
identifier read =~ "^p(te|md|ud|gprot)_(val|flags)$";
typedef pteval_t, pmdval_t, pudval_t, pgprotval_t;
{pteval_t, pmdval_t, pudval_t, pgprotval_t} value;
position s;
@@

(
  set(e, <+... _PAGE_GLOBAL@s ...+>)
|
  make_global@s(e)
|
  \(read(e)\|value\) | _PAGE_GLOBAL@s
|
  \(read(e)\|value\) |= _PAGE_GLOBAL@s
)

// The two masks are no entries, and the callers of pte_mkglobal() must do the test.
@no_entry@
identifier flag;
identifier mask =~ "_pte_mask$";
position seen.s;
@@

  mask |= flag@s

@in_helper@
identifier flag;
identifier make_global =~ "_mkglobal$";
position seen.s;
@@

  make_global(...) { <+... flag@s ...+> }

@together@
expression whole;
identifier flag;
identifier present =~ "^_PAGE_PRESENT$|PAGE_KERNEL|_present$";
position seen.s;
@@

(
  whole
&
  (<+... flag@s ...+>)
&
  (<+... present ...+>)
)

@before exists@
identifier flag;
identifier present =~ "^_PAGE_PRESENT$|PAGE_KERNEL|_present$";
position seen.s;
@@

  present
  ... when any
  flag@s

@after exists@
identifier flag;
identifier helper =~ "_clear_protnone_bits$";
position seen.s;
@@

  flag@s
  ... when any
  helper(...)

@found depends on !no_entry && !in_helper && !together && !before && !after@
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

coccilib.org.print_todo(p[0], "WARNING: _PAGE_GLOBAL is set without a test of _PAGE_PRESENT")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: _PAGE_GLOBAL is set without a test of _PAGE_PRESENT")
