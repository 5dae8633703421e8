// SPDX-License-Identifier: GPL-2.0-only
/// AND __supported_pte_mask and __default_kernel_pte_mask with flags.  Both
/// have nearly all bits set, so an OR sets nearly every bit of the entry.
///
//# ORing bits into a mask defines that mask, and is not reported.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: __supported_pte_mask, __default_kernel_pte_mask
//
// Rule: mask-misuse
// Arch: x86
// Pick: \|=?[\s(]*__\w+_pte_mask|_pte_mask[\s)]*\|[^|=]
// Finding: a mask is ORed into the flags, which sets nearly every bit of the entry

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

@seen@
expression e;
identifier mask =~ "^__(supported|default_kernel)_pte_mask$";
position s;
@@

(
  e |= mask@s
|
  e | mask@s
)

@defines@
identifier flag;
identifier mask =~ "mask$";
assignment operator op;
position seen.s;
@@

  mask op <+... flag@s ...+>

@found depends on !defines@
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

// In a longer chain of ORs, an AND would filter only its neighbour.
@depends on patch disable bitor_comm@
expression e;
identifier mask, read, v;
position found.p;
@@

(
- e |= mask@p
+ e &= mask
|
  \(read(e)\|v\)
- | mask@p
+ & mask
)

@depends on context@
identifier flag;
position found.p;
@@

* flag@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: a mask is ORed into the flags, which sets nearly every bit of the entry")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: a mask is ORed into the flags, which sets nearly every bit of the entry")
