// SPDX-License-Identifier: GPL-2.0-only
/// Use no x86 page flag or mask in code that other architectures build, since
/// they do not have it.  Call a helper such as pgprot_nx() instead.
///
//# Drivers are left out, because Kconfig ties many of them to x86.  So is code
//# under an #if that names x86 or a page flag.
//
// Confidence: High
// Options: --no-includes --include-headers
// Keywords: _PAGE_, __PAGE_KERNEL, _KERNPG_TABLE, __supported_pte_mask, __default_kernel_pte_mask
//
// Rule: arch-leak
// Pick: \b(_PAGE_(BIT_)?(PRESENT|RW|USER|PWT|PCD|ACCESSED|DIRTY|PSE|PAT|PAT_LARGE|GLOBAL|PROTNONE|NX|ENC)|__PAGE_KERNEL\w*|_KERNPG_TABLE\w*|__(supported|default_kernel)_pte_mask)\b
// Finding: generic code uses a page flag or mask that not every architecture has
// Folders: block fs include init io_uring ipc kernel lib mm net security virt

virtual patch
virtual context
virtual org
virtual report
virtual anywhere

@initialize:python@
@@

import re

def only_some_architectures(place):
    """Whether an #if around the place picks the architectures that have the name."""
    with open(place.file, errors="replace") as source:
        above = "".join(source.readlines()[:int(place.line)]).replace("\\\n", "")
    nest = []
    for word, condition in re.findall(r"^[ \t]*#[ \t]*(if\w*|else|elif|endif)\b(.*)", above, re.M):
        picks = bool(re.search(r"X86|__x86_64__|__i386__|_PAGE_[A-Z]|_pte_mask", condition))
        negated = word == "ifndef" or condition.lstrip().startswith("!")
        earlier = nest.pop()[1] if nest and not word.startswith("if") else False
        if word != "endif":
            nest.append((earlier or picks and not negated, earlier or picks and negated))
    return any(guarded for guarded, _ in nest)

@found@
identifier flag =~ "^(_PAGE_(BIT_)?(PRESENT|RW|USER|PWT|PCD|ACCESSED|DIRTY|PSE|PAT|PAT_LARGE|GLOBAL|PROTNONE|NX|ENC)|__PAGE_KERNEL.*|_KERNPG_TABLE.*|__(supported|default_kernel)_pte_mask)$";
position p : script:python() { not only_some_architectures(p[0]) };
@@

  flag@p

// With -D anywhere, the path does not count.
@script:python depends on !anywhere@
p << found.p;
@@

import os
top = os.path.relpath(p[0].file, os.getenv("srctree", ".")).split("/")[0]
cocci.include_match(top in "block fs include init io_uring ipc kernel lib mm net security virt".split())

// With -D line=N, only the match on that line is patched.
@script:python depends on patch@
p << found.p;
line << virtual.line;
@@

cocci.include_match(p[0].line == line)

@depends on patch@
expression prot;
position found.p;
@@

- __pgprot(pgprot_val(prot) | _PAGE_NX@p)
+ pgprot_nx(prot)

@depends on context@
identifier flag;
position found.p;
@@

* flag@p

@script:python depends on org@
p << found.p;
@@

coccilib.org.print_todo(p[0], "WARNING: generic code uses a page flag or mask that not every architecture has")

@script:python depends on report@
p << found.p;
@@

coccilib.report.print_report(p[0], "WARNING: generic code uses a page flag or mask that not every architecture has")
