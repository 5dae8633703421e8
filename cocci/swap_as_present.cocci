// SPDX-License-Identifier: GPL-2.0-only
/// Use the pte_swp_*() accessors on a swap entry.  It keeps its marks in other
/// bits than a present entry, whose accessors would change its type or offset.
///
//# The entry must be made by swp_entry_to_pte() or its kin in the same function,
//# and reach the accessor on every path.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: swp_entry_to_p, softleaf_to_p
//
// Rule: entry-kind
// Pick: (swp_entry|softleaf)_to_p(te|md)[\s\S]*\b(huge_)?p(te|md)_(mk|clear_|wrprotect)
// Finding: a swap entry goes to an accessor for present entries

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

@marked@
identifier v;
identifier mark =~ "^p(te|md)_swp_(mk|clear_)|^(huge_)?p(te|md)_(mk|clear_)(soft_dirty|uffd)";
position q;
@@

  v@q = mark(v)

@made@
identifier v;
identifier make =~ "^(swp_entry|softleaf)_to_p(te|md)$";
position m;
@@

  v@m = make(...)

// Where another value arrives too, a flag may tell the two apart.
@mixed exists@
identifier made.v;
identifier accessor;
expression e, other;
position r != {made.m, marked.q};
position q != marked.q;
position p;
@@

  v@r = e
  ... when != v@q = other
      when any
  accessor@p(v, ...)

@found exists@
identifier made.v;
identifier accessor =~ "^(huge_)?p(te|md)_(mk(write|dirty|clean|young|old|soft_dirty|uffd)|clear_(soft_dirty|uffd)|wrprotect)";
expression e, other;
position made.m;
position q != marked.q;
position p != mixed.p;
@@

  v@m = e
  ... when != v@q = other
      when any
  accessor@p(v, ...)

// With -D line=N, only the match on that line is patched.
@script:python depends on patch@
p << found.p;
line << virtual.line;
@@

cocci.include_match(p[0].line == line)

@script:python renamed depends on patch@
accessor << found.accessor;
twin;
@@

import re
match = re.fullmatch(r"(?:huge_)?(p..)_((?:mk|clear_)(?:soft_dirty|uffd\w*))", accessor)
cocci.include_match(bool(match))
coccinelle.twin = cocci.make_ident(match.expand(r"\1_swp_\2") if match else accessor)

@depends on patch@
identifier found.accessor, renamed.twin;
position found.p;
@@

- accessor@p
+ twin
  (...)

@depends on context@
identifier accessor;
position found.p;
@@

* accessor@p
  (...)

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: a swap entry goes to an accessor for present entries")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: a swap entry goes to an accessor for present entries")
