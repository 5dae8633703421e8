// SPDX-License-Identifier: GPL-2.0-only
/// Keep entry flags in pteval_t or pgprotval_t.  A type of 32 bits or fewer
/// loses _PAGE_NX and the other high flags.
///
//# A cast says that only the low half is wanted.  unsigned long, which is too
//# narrow only with PAE, is not reported.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: _PAGE_NX, __PAGE_KERNEL, pte_val, pmd_val, pud_val, p4d_val, pgd_val, pgprot_val, pte_flags, pmd_flags, pud_flags, p4d_flags, pgd_flags
//
// Rule: flag-truncated
// Arch: x86
// Pick: \b(_*[us](8|16|32)|uint32_t|short|int|unsigned)\s+(\w+(\s*=[^;,]*)?,\s*)*(?=(?<v>\w+))(?s:.*?)\b\k<v>\s*\|?=[\s(]*(p\w+_(val|flags)\(|[^;]*(_PAGE_NX|__PAGE_KERNEL))|^[\w ]*\b(u32|int)\s+\w+\((?s:.*)return[^;]*_PAGE_NX
// Finding: entry flags go into a type of 32 bits or fewer, which loses _PAGE_NX

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

@seen@
typedef u8, u16, u32, __u32, s32, uint32_t;
{u8, u16, u32, __u32, s32, uint32_t, short, unsigned short, int, unsigned int} narrow;
expression e, other;
identifier read =~ "^p(te|md|ud|4d|gd|gprot)_(val|flags)$";
identifier high =~ "^(_PAGE_NX$|__PAGE_KERNEL(?!.*(EXEC|ROX)))";
position s;
@@

(
  narrow = \(read@s(e)\|high@s\|e & high@s\|e | high@s\|read@s(e) | other\|read@s(e) & ~other\)
|
  narrow |= \(read@s(e)\|high@s\|e & high@s\|e | high@s\|read@s(e) | other\|read@s(e) & ~other\)
)

@found depends on seen@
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
type T;
identifier v, flag;
position found.p;
@@

- T
+ pteval_t
  v = <+... flag@p ...+>;

@depends on context@
identifier flag;
position found.p;
@@

* flag@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: entry flags go into a type of 32 bits or fewer, which loses _PAGE_NX")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: entry flags go into a type of 32 bits or fewer, which loses _PAGE_NX")
