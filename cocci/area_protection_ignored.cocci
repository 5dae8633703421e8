// SPDX-License-Identifier: GPL-2.0-only
/// Map pages into a process with vma->vm_page_prot.  PAGE_SHARED makes them
/// writable even if the file was opened, or the area mapped, only for reading.
///
//# A function that looks at the area's flags is taken to have refused that.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: PAGE_SHARED
//
// Rule: write-unguarded
// Pick: remap_pfn_range\([^;]*\bPAGE_SHARED\b
// Finding: pages are mapped writable whatever the protection of their area is
// Fix: start from vma->vm_page_prot

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

@tested exists@
position q;
@@

  VM_WRITE
  ... when any
  PAGE_SHARED@q

@found@
expression area;
identifier map =~ "^(io_)?remap_pfn_range$";
position p != tested.q;
@@

  map(area, ..., <+... PAGE_SHARED@p ...+>)

// With -D line=N, only the match on that line is patched.
@script:python depends on patch@
p << found.p;
line << virtual.line;
@@

cocci.include_match(p[0].line == line)

@depends on patch@
expression found.area;
position found.p;
@@

- PAGE_SHARED@p
+ area->vm_page_prot

@depends on context@
position found.p;
@@

* PAGE_SHARED@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: pages are mapped writable whatever the protection of their area is")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: pages are mapped writable whatever the protection of their area is")
