// SPDX-License-Identifier: GPL-2.0-only
/// Clear _PAGE_GLOBAL together with _PAGE_PRESENT.  In an entry that is not
/// present, bit 8 is read as _PAGE_PROTNONE, so pte_present() still says yes.
///
//# The entry must be built in the same function.  Until it is stored, any code
//# that clears bit 8 is taken to clear it in this entry.
//# The boot tables are soon replaced, so pteflow makes a match there a note.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: _PAGE_PRESENT, _PAGE_BIT_PRESENT
//
// Rule: nonpresent-global
// Arch: x86
// Notes: startup, decompressor
// Pick: (~|\^|clear_flags\(|clear_bit\()[^;{}]*_PAGE_(BIT_)?PRESENT|_PAGE_PRESENT\s*\^
// Finding: _PAGE_PRESENT is cleared and _PAGE_GLOBAL is not, so pte_present() still says yes

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

@seen@
expression e;
identifier clear =~ "^p(te|md|ud)_clear_flags$";
identifier clear_bit =~ "clear_bit$";
position s;
@@

(
  ~(<+... _PAGE_PRESENT@s ...+>)
|
  e ^ _PAGE_PRESENT@s
|
  _PAGE_PRESENT@s ^ e
|
  e ^= _PAGE_PRESENT@s
|
  clear(e, <+... _PAGE_PRESENT@s ...+>)
|
  clear_bit(_PAGE_BIT_PRESENT@s, e)
)

// A value that is only compared or returned, as by Xen's pte_val(), is no entry.
@builds@
expression e, i;
identifier flag;
identifier make =~ "^(__p(te|md|ud|gprot)|native_make_p(te|md|ud))$";
identifier clear =~ "clear_(flags|bit)$";
identifier member =~ "^p(te|md|ud|gprot)$";
identifier table =~ "^p(te|md|ud)p?$";
assignment operator op;
position seen.s;
@@

(
  \(make\|clear\)(..., <+... flag@s ...+>, ...)
|
  \(pgprot_val(e)\|e.member\|e->member\|table[i]\|*table\) op <+... flag@s ...+>
)

@builds_later exists@
identifier v, flag;
identifier make =~ "^(__p(te|md|ud|gprot)|native_make_p(te|md|ud))$";
assignment operator op;
position seen.s;
@@

  v op (<+... flag@s ...+>)
  ... when any
  make(<+... v ...+>)

@together@
expression e, whole;
identifier flag;
identifier bit8 =~ "^_PAGE_(BIT_)?(GLOBAL|PROTNONE)$";
identifier clear =~ "_clear_flags$";
identifier helper =~ "_clrglobal$|_clear_protnone_bits$";
position seen.s;
@@

(
  whole
&
  (<+... flag@s ...+>)
&
  \((<+... ~(<+... bit8 ...+>) ...+>)\|clear(e, <+... bit8 ...+>)\|helper(e)\)
)

// A mask that also has _PAGE_PRESENT unmaps some other entry.
@unmaps@
expression mask;
identifier bit8 =~ "^_PAGE_(GLOBAL|PROTNONE)$";
position q;
@@

  ~(
(
  mask
&
  (<+... _PAGE_PRESENT ...+>)
&
  (<+... bit8@q ...+>)
)
  )

@before exists@
expression v;
identifier flag;
identifier bit8 =~ "^_PAGE_(BIT_)?(GLOBAL|PROTNONE)$";
assignment operator op;
position seen.s;
position q != unmaps.q;
@@

  v op (<+... ~(<+... bit8@q ...+>) ...+>)
  ... when any
(
  v & (<+... flag@s ...+>)
|
  v &= (<+... flag@s ...+>)
)

@after exists@
identifier flag;
identifier bit8 =~ "^_PAGE_(BIT_)?(GLOBAL|PROTNONE)$";
identifier clear =~ "clear_(flags|bit)$";
identifier helper =~ "_clrglobal$|_clear_protnone_bits$";
position seen.s;
position q != unmaps.q;
@@

  flag@s
  ... when any
(
  ~(<+... bit8@q ...+>)
|
  clear(..., <+... bit8 ...+>, ...)
|
  helper(...)
)

// Once the entry is stored, what comes later is too late.
@stored@
identifier flag;
identifier store =~ "^(native_)?set_p(te|md|ud)";
position seen.s;
@@

  store(..., <+... flag@s ...+>, ...)

@found depends on (builds || builds_later) && !together && !before && (stored || !after)@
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

@flip depends on patch@
expression e;
identifier v;
position found.p;
@@

  v = e ^ _PAGE_PRESENT@p;

@depends on patch disable paren@
expression e;
identifier clear =~ "_clear_flags$";
position found.p;
@@

(
- ~_PAGE_PRESENT@p
+ ~(_PAGE_PRESENT | _PAGE_GLOBAL)
|
  ~(<+...
- _PAGE_PRESENT@p
+ _PAGE_PRESENT | _PAGE_GLOBAL
  ...+>)
|
  clear(e, <+...
- _PAGE_PRESENT@p
+ _PAGE_PRESENT | _PAGE_GLOBAL
  ...+>)
)

// A flip goes both ways, so the entry gets _PAGE_GLOBAL back with _PAGE_PRESENT.
@depends on patch@
expression flip.e;
identifier flip.v;
@@

  v = e ^ _PAGE_PRESENT;
+ if (v & _PAGE_PRESENT)
+ 	v |= _PAGE_GLOBAL & __default_kernel_pte_mask;
+ else
+ 	v &= ~_PAGE_GLOBAL;

@depends on context@
identifier flag;
position found.p;
@@

* flag@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: _PAGE_PRESENT is cleared and _PAGE_GLOBAL is not, so pte_present() still says yes")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: _PAGE_PRESENT is cleared and _PAGE_GLOBAL is not, so pte_present() still says yes")
