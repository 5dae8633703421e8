"""Edits to the miniature kernel, to the rules and to the programs. Made twice, each is undone.

Paths are relative to the test's home.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, INCLUDE, WRONG

MM, ASM = "linux/arch/x86/mm/", "linux/arch/x86/include/asm/"
DEVICE = INCLUDE + "#include <linux/device.h>\n"

FILES = {
    "linux/include/linux/device.h": """\
#include <linux/mm.h>
#define DEVICE_DROP _PAGE_ACCESSED
struct device { pgprotval_t flags; u64 saved; };
extern pgprotval_t device_flags;
extern pgprot_t (*device_hook)(void);
unsigned long keep_bits(unsigned long value, unsigned long mask);
pgprot_t device_protection(void);
void install(pte_t *p, pgprot_t prot);
void adjust(unsigned long *flags);
static inline pteval_t soften(pteval_t flags) { return flags & __default_kernel_pte_mask; }
""",
    MM + "device.c": DEVICE + """\
static const pgprotval_t kinds[] = {_PAGE_BASE, _PAGE_BASE | _PAGE_PCD};
void install(pte_t *p, pgprot_t prot)
{
    set_pte(p, pfn_pte(1, prot));
}
void from_callee(pte_t *p)
{
    set_pte(p, pfn_pte(1, device_protection()));
}
void from_variable(pte_t *p)
{
    set_pte(p, pfn_pte(1, __pgprot(device_flags)));
}
void from_field(pte_t *p, struct device *device)
{
    set_pte(p, pfn_pte(1, __pgprot(device->flags)));
}
void from_hook(pte_t *p)
{
    set_pte(p, pfn_pte(1, device_hook()));
}
void from_table(pte_t *p, int kind)
{
    set_pte(p, pfn_pte(1, __pgprot(kinds[kind & 1])));
}
void through_header(pte_t *p)
{
    set_pte(p, pfn_pte(1, __pgprot(soften(__PAGE_KERNEL))));
}
void through_pointer(pte_t *p)
{
    pteval_t flags = _PAGE_BASE;
    adjust(&flags);
    set_pte(p, pfn_pte(1, __pgprot(flags)));
}
void age(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~DEVICE_DROP));
}
void exchange(pte_t *p)
{
    xchg(&p->pte, p->pte & ~_PAGE_PRESENT);
}
void save(pte_t pte, struct device *device)
{
    device->saved = pte_val(pte);
}
unsigned long unsupported(unsigned long bits)
{
    union word { unsigned long bits; } word = (union word)bits;
    set_pte(lookup_address(0), __pte(word.bits));
    return bits;
}
""",
    MM + "callee.c": DEVICE + """\
pgprot_t device_protection(void)
{
    return __pgprot(keep_bits(__PAGE_KERNEL_RO, __default_kernel_pte_mask));
}
static pgprot_t safe(void) { return PAGE_KERNEL; }
static pgprot_t bare(void) { return __pgprot(0x121); }
pgprot_t (*device_hook)(void) = safe;
""",
    "linux/lib/bits.c": """\
unsigned long keep_bits(unsigned long value, unsigned long mask)
{
    return value & mask;
}
__attribute__((weak)) void adjust(unsigned long *flags)
{
    *flags |= 16;
}
""",
    MM + "caller.c": DEVICE + """\
void first_caller(pte_t *p)
{
    install(p, PAGE_KERNEL);
}
void second_caller(pte_t *p)
{
    install(p, __pgprot(_PAGE_BASE | _PAGE_GLOBAL));
}
""",
    MM + "writer.c": DEVICE + """\
pgprotval_t device_flags = _PAGE_BASE;
void configure(struct device *device)
{
    device_flags = _PAGE_BASE | _PAGE_PWT;
    device->flags = _PAGE_BASE | _PAGE_PCD;
}
""",
    MM + "unbuilt.h": WRONG.replace("unmap", "unbuilt"),
    "rules/own.yaml": """\
rule: own
severity: note
summary: A rule of the user's.
fix: none
checks:
  - {when: new.PCD && !derived, message: entry has a cache type}
""",
    "programs/spatch": '#!/bin/sh\nexec /usr/bin/spatch "$@"\n',
    "programs/sparse": '#!/bin/sh\nexec /usr/bin/sparse "$@"\n',
}


@dataclass(frozen=True)
class Swap:
    """Replaces one text by the other. If they are equally long, the file keeps size and time."""
    file: str
    one: str
    other: str

    def make(self, home: Path) -> None:
        path = home / self.file
        before, content = path.stat(), path.read_bytes()
        old, new = self.one.encode(), self.other.encode()
        if new in content:
            old, new = new, old
        if old not in content:
            raise ValueError(f"{self} does not apply")
        path.write_bytes(content.replace(old, new, 1))
        if len(old) == len(new):
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@dataclass(frozen=True)
class Add:
    """Adds the file, or deletes it."""
    file: str
    text: str

    def make(self, home: Path) -> None:
        path = home / self.file
        if path.exists():
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.text)


Edit = Swap | Add
HEADER = "linux/include/linux/device.h"

EDITS: dict[str, Edit] = {
    "callee": Swap(MM + "callee.c", "__default_kernel_pte_mask)", "__supported_pte_mask     )"),
    "callee without flag words": Swap("linux/lib/bits.c", "value & mask", "value | 0x00"),
    "callee in a header": Swap(HEADER, "flags & __default_kernel_pte_mask", "flags | 0"),
    "callee replaces a weak one": Add(
        "linux/lib/strong.c", "void adjust(unsigned long *flags) { *flags |= 0x100; }\n"),
    "callee behind a pointer": Swap(MM + "callee.c", "= safe;", "= bare;"),
    "caller": Swap(MM + "caller.c", "(p, PAGE_KERNEL)", "(p, PAGE_SHARED)"),
    "caller is renamed": Swap(MM + "caller.c", "second_caller", "__text_poke"),
    "caller is added": Add("linux/drivers/caller.c", "#include <linux/device.h>\n"
                           "void third(void *p) { install(p, (pgprot_t){0x163}); }\n"),
    "table": Swap(MM + "device.c", "_PAGE_BASE | _PAGE_PCD}", "_PAGE_BASE | _PAGE_RW }"),
    "initializer": Swap(MM + "writer.c", "flags = _PAGE_BASE;", "flags = 0x00000121;"),
    "writer of a variable": Swap(MM + "writer.c", "| _PAGE_PWT", "| _PAGE_GLOBAL"),
    "writer of a field": Swap(MM + "writer.c", "| _PAGE_PCD", "| _PAGE_RW "),
    "writer of a variable is added": Add(
        "linux/lib/variable.c",
        "extern unsigned long device_flags;\nvoid spoil(void) { device_flags = 0x123; }\n"),
    "writer of a field is added": Add(
        "linux/lib/field.c",
        "#include <linux/device.h>\nvoid taint(struct device *d) { d->flags = 0x121; }\n"),
    "writer of a mask is added": Add(
        "linux/lib/mask.c", "extern unsigned long __default_kernel_pte_mask;\n"
        "void widen(void) { __default_kernel_pte_mask |= 0x100; }\n"),
    "boot sets another mask": Swap(MM + "init.c", "kernel_pte_mask &= ~_PAGE_GLOBAL",
                                   "kernel_pte_mask &= ~_PAGE_PCD   "),
    "boot goes in another order": Swap("linux/arch/x86/kernel/boot.c",
                                       "probe_nx();\n    init_mem_mapping();",
                                       "init_mem_mapping();\n    probe_nx();"),
    "comment moves a store": Swap(MM + "device.c", "};\nvoid install", "};\n/*\n */\nvoid install"),
    "comment moves a caller": Swap(MM + "caller.c", "{\n    install(p, __", "{\n\n install(p, __"),
    "comment moves an accessor": Swap(ASM + "pgtable.h", "once\n\n#inc", "once\n/*\n*/\n#inc"),
    "comment moves a header": Swap(HEADER, "*flags);\nstatic", "*flags);\n/*\n */\nstatic"),
    "comment suppresses": Swap(MM + "device.c", "PRESENT);\n",
                               "PRESENT); /* pteflow-ignore nonpresent-global: a test */\n"),
    "macro": Swap(HEADER, "DROP _PAGE_ACCESSED", "DROP _PAGE_PRESENT "),
    "function in a precompiled header": Swap(ASM + "pgtable.h", "&= __supported_pte_mask;",
                                             "|= 0 & _PAGE_PCD;       "),
    "type of a field": Swap(HEADER, "u64 saved", "u32 saved"),
    "header shadows another": Add(
        "linux/arch/x86/include/linux/device.h",
        "#include_next <linux/device.h>\n#undef DEVICE_DROP\n#define DEVICE_DROP _PAGE_GLOBAL\n"),
    "header shadows a precompiled one": Add(
        "linux/arch/x86/include/linux/mm.h", "#include_next <linux/mm.h>\n"
        "#undef PAGE_KERNEL\n#define PAGE_KERNEL __pgprot(__PAGE_KERNEL)\n"),
    "file is added": Add("linux/drivers/unmap.c", WRONG),
    "file is deleted": Add(MM + "entry_area.c",
                           (HERE / "kernel/arch/x86/mm/entry_area.c").read_text()),
    "file does not parse": Add("linux/drivers/broken.c", INCLUDE + "void f(pte_t *p) { *p = ; }\n"),
    "file that is not built": Swap(MM + "unbuilt.h", "~_PAGE_PRESENT", "~_PAGE_DIRTY  "),
    "own rule": Swap("rules/own.yaml", "new.PCD", "new.PWT"),
    "model": Swap("bin/pteflow-rules/x86/x86.yaml", "functions: init_espfix_ap",
                  "functions: install"),
    "built-in rule": Swap("bin/pteflow-rules/x86/nonpresent-global.yaml", "severity: warning",
                          "severity: error  "),
    "overlay": Swap("bin/pteflow-rules/overlay/exchange.h", "pteflow_was))(new); ",
                    "pteflow_was))(0);   "),
    "semantic patch": Swap("bin/pteflow-cocci/present_without_global.cocci",
                           "// Finding: _PAGE_PRESENT is", "// Finding: _PAGE_PRESENT IS"),
    "pteflow": Swap("bin/pteflow", "passed to %s()", "handed to %s()"),
    "parser": Swap("bin/pteflow-parse", "a cast to a union", "a cast to a UNION"),
    "spatch": Swap("programs/spatch", 'exec /usr/bin/spatch "$@"',
                   '/usr/bin/spatch "$@" | sed /^@@/d'),
    "sparse": Swap("programs/sparse", 'exec /usr/bin/sparse "$@"',
                   '/usr/bin/sparse "$@" 2>&1 | sed s/restricted/other/ >&2'),
}
