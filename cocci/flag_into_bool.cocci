// SPDX-License-Identifier: GPL-2.0-only
/// Turn a flag into 0 or 1 before ANDing it into a bool.  A bool holds only bit
/// 0, so an AND with any higher flag always gives false.
///
//# _PAGE_PRESENT is bit 0, and is not reported.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: _PAGE_
//
// Rule: flag-truncated
// Arch: x86
// Pick: &=[^;~]*&\s*_PAGE_|&=\s*_PAGE_
// Pick: \bbool\b
// Finding: a bool is ANDed with a flag above bit 0, so it is always false
// Fix: put !! before the test of the flag

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

// One report is enough for one bool, and the patch mends them all.
@repeated exists@
expression b, e, earlier;
identifier flag =~ "^_PAGE_(?!PRESENT$|BIT_)";
position p;
@@

  b &= earlier & flag
  ... when any
  b &= e & flag@p

@found@
typedef bool;
bool b;
expression e;
identifier flag =~ "^_PAGE_(?!PRESENT$|BIT_)";
position p != repeated.p;
@@

  b &= e & flag@p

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

@depends on patch disable paren@
expression e;
bool found.b;
identifier found.flag;
@@

  b &=
- e & flag
+ !!(e & flag)

@depends on context@
identifier flag;
position found.p;
@@

* flag@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: a bool is ANDed with a flag above bit 0, so it is always false")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: a bool is ANDed with a flag above bit 0, so it is always false")
