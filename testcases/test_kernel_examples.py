"""Puts each rule's examples into a real kernel: the wrong one is reported, and the right one not.

An example that is a statement goes into a function of its own. One that is a definition replaces
the tree's, and may then be wrong in other ways, so of those only the wrong ones are tried.
"""

import json
import re

import yaml

from harness import CLEAN, FINDINGS, HERE, Json, pteflow
from real_kernel import RealKernelTest

HOST = "mm/memory.c"
KERNEL = "pte_t *ptep, pmd_t *pmdp, unsigned long pfn, struct page **pages, int count"
PROCESS = "struct vm_area_struct *vma, pte_t *ptep, unsigned long address, unsigned long pfn"
LOCALS = "pgprot_t prot; phys_addr_t phys = PFN_PHYS(pfn); void *code; char text[8]; int size = 8;"

# The function's parameters, what comes before the example, and what after.
Frame = tuple[str, str, str]
PLAIN: Frame = KERNEL, "", ""
LIVE = "pte_t pte = ptep_get(ptep), old = pte; if (!pte_present(pte)) return;"
CHANGE: Frame = KERNEL, LIVE, "set_pte(ptep, pte);"
NUMBER: Frame = KERNEL, LIVE + "unsigned long val = pte_val(pte);", "set_pte(ptep, __pte(val));"
FLAGS: Frame = KERNEL, LIVE + "prot = pte_pgprot(pte);", "set_pte(ptep, pfn_pte(pfn, prot));"
IN_PROCESS = "struct mm_struct *mm = vma->vm_mm; swp_entry_t entry = swp_entry(1, pfn & 0xffff);"
FRAMES: dict[str, Frame] = {
    "private-global": (PROCESS, IN_PROCESS, ""),
    "entry-kind": (PROCESS + ", bool uffd_wp", IN_PROCESS + "pte_t pte;",
                   "set_pte_at(mm, address, ptep, pte);"),
    "mark-lost": (PROCESS, IN_PROCESS + "pte_t pte, old = ptep_get_and_clear(mm, address, ptep);"
                  "if (pte_dirty(old)) folio_mark_dirty(pfn_folio(pfn));", ""),
    "write-unguarded": (PROCESS, LIVE, "set_pte_at(vma->vm_mm, address, ptep, pte);"),
    "x86 nonpresent-pse": (KERNEL, "if (!pmd_leaf(*pmdp)) return;", ""),
    "x86 global-lost": (KERNEL, "pteval_t val = pte_val(*ptep); if (!val || val & _PAGE_PRESENT)"
                        " return;", "set_pte(ptep, __pte(val));"),
    "x86 implicit-global-clear": FLAGS, "x86 implicit-global-set": FLAGS, "x86 mask-misuse": FLAGS,
    "x86 pat-format": (KERNEL, "if (!pmd_present(*pmdp) || !pmd_leaf(*pmdp)) return;", FLAGS[2]),
    "x86 readonly-dirty": CHANGE,
    "x86 flag-truncated": (KERNEL, LIVE, "set_pte(ptep, pfn_pte(pfn, __pgprot(flags)));"),
    "arch-leak": FLAGS,
    "arm64 implicit-global-clear": CHANGE, "arm64 implicit-global-set": CHANGE,
    "arm64 nonpresent-global": (KERNEL, LIVE, ""),
    "arm64 dirty-state": (KERNEL, "", FLAGS[2]),
    "riscv implicit-global-clear": NUMBER,
}

# The file, and the text there that the example replaces.
X86 = "arch/x86/include/asm/"
DEFINITIONS = {
    "x86 helper-law": (X86 + "pgtable.h", r"static inline pte_t pte_mkwrite_novma\([^}]*}"),
    "x86 swap-overlap": (X86 + "pgtable_64.h", r"#define SWP_OFFSET_FIRST_BIT\b.*"),
    "x86 preserve-mask": (X86 + "pgtable_types.h", r"#define _PAGE_CHG_MASK\b.*"),
    "x86 protection-table": ("arch/x86/mm/pgprot.c", r"\[VM_WRITE \| VM_READ\].*"),
    "x86 image-global": ("arch/x86/mm/pti.c", r"pti_clone_pgtable\(start, end_clone.*"),
    "x86 shared-mismatch": ("arch/x86/mm/pti.c", r"\*target_pmd = \*pmd;"),
    "arm64 preserve-mask": ("arch/arm64/include/asm/pgtable.h",
                            r"const pteval_t mask = PTE_USER[^;]*;"),
    "riscv preserve-mask": ("arch/riscv/include/asm/pgtable-64.h",
                            r"#define _PAGE_CHG_MASK(.*\\\n)*.*"),
}
NAMES_THERE = {"kernel_pmd": "pmd", "user_pmd": "target_pmd", "level": "PTI_LEVEL_KERNEL_IMAGE"}
# These are about comments, which no tree changes.
LEFT_OUT = {"bad-suppression", "stale-suppression"}


def rules_for(arch: str) -> dict[str, Json]:
    """The shared rules have their examples in x86's terms."""
    paths = [*(HERE.parent / "rules" / arch).glob("*.yaml"),
             *((HERE.parent / "rules/common").glob("*.yaml") if arch == "x86" else [])]
    return {document["rule"]: document for path in paths
            for document in yaml.safe_load_all(path.read_text())
            if "rule" in document and document["rule"] not in LEFT_OUT}


def function_name(rule: str, side: str) -> str:
    return f"{side}_{rule.replace('-', '_')}"


class Examples(RealKernelTest):
    def findings(self, arch: str, config: str) -> list[Json]:
        done = pteflow("check", self.tree, "--arch", arch, "--config", config, "--cache-dir",
                       self.cache, "--format", "json", timeout=900)
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        findings: list[Json] = json.loads(done.stdout)["findings"]
        return findings

    def try_statements(self, arch: str, config: str, rules: dict[str, Json]) -> list[Json]:
        self.restore_later(HOST)
        with (self.tree / HOST).open("a") as host:
            host.write("#include <linux/set_memory.h>\n")
            for name, rule in rules.items():
                parameters, before, after = FRAMES.get(f"{arch} {name}", FRAMES.get(name, PLAIN))
                for side in "wrong", "right":
                    host.write(f"void {function_name(name, side)}({parameters})\n"
                               f"{{\n{LOCALS}\n{before}\n{rule[side]}{after}\n}}\n")
        findings = self.findings(arch, config)
        for name in rules:
            for side, is_reported in ("wrong", True), ("right", False):
                with self.subTest(f"{name}, {side}"):
                    self.assertEqual(is_reported, any(
                        step["function"] == function_name(name, side) for finding in findings
                        if finding["rule"] == name for step in [finding, *finding["trace"]]))
        self.doCleanups()
        return findings

    def try_examples(self, arch: str, config: str, skipped: str = "") -> None:
        rules = rules_for(arch)
        defined = {name: rules.pop(name) for name in list(rules) if f"{arch} {name}" in DEFINITIONS}
        rules.pop(skipped, None)
        known = {finding["fingerprint"] for finding in self.try_statements(arch, config, rules)}
        for name, rule in defined.items():
            file, pattern = DEFINITIONS[f"{arch} {name}"]
            old = re.search(pattern, (self.tree / file).read_text())
            assert old, pattern
            self.edit(file, old[0], re.sub(r"\w+", lambda word: NAMES_THERE.get(word[0], word[0]),
                                           rule["wrong"].rstrip()))
        self.assertLessEqual(set(defined), {
            finding["rule"] for finding in self.findings(arch, config)
            if finding["fingerprint"] not in known})

    def test_x86_64(self):
        self.try_examples("x86", "x86-64", skipped="flag-truncated")

    def test_x86_32(self):
        self.try_statements("x86", "x86-32", {"flag-truncated": rules_for("x86")["flag-truncated"]})

    def test_arm64(self):
        self.try_examples("arm64", "arm64")

    def test_riscv(self):
        self.try_examples("riscv", "riscv")
