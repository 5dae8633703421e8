// SPDX-License-Identifier: GPL-2.0-only
/// Map kernel addresses with PAGE_KERNEL or its kin.  PAGE_SHARED, PAGE_COPY
/// and PAGE_READONLY are for processes, and let any program reach the page.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: PAGE_SHARED, PAGE_COPY, PAGE_READONLY
//
// Rule: kernel-user
// Pick: (vmap|vmalloc|ioremap|memremap|set_fixmap)\w*\([^;]*\bPAGE_(SHARED|COPY|READONLY)
// Finding: a kernel mapping is given the protection of a process

virtual context
virtual org
virtual report
virtual anywhere

@found@
identifier map =~ "^(vmap(_pfn|_page_range|_pages_range)?|__vmalloc_node_range|ioremap_(page_range|prot)|early_memremap_prot|__set_fixmap)$";
identifier protection =~ "^PAGE_(SHARED|COPY|READONLY)(_EXEC)?$";
position p;
@@

  map(..., <+... protection@p ...+>, ...)

@depends on context@
identifier protection;
position found.p;
@@

* protection@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: a kernel mapping is given the protection of a process")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: a kernel mapping is given the protection of a process")
