"""Real kernels keep the verdicts in pinned/, and a mistake that is planted in each is found.

PTEFLOW_PIN=1 writes those files anew. Read the difference before you commit it.
"""

import json
import os
import re
from collections import Counter

from harness import CLEAN, FINDINGS, HERE, Json, pteflow
from real_kernel import RealKernelTest

SET_MEMORY = "arch/x86/mm/pat/set_memory.c"


def pinned_lines(report: Json) -> list[str]:
    """Without line numbers, which each stable release moves."""
    lines = [f"{f['severity']} {f['rule']} {f['file']} {f['function']}" for f in report["findings"]]
    stores = Counter((v["verdict"], v["file"]) for v in report["coverage"]["verdicts"])
    lines += [f"{verdict} {file} {count}" for (verdict, file), count in stores.items()]
    return sorted(lines)


def graver_than_notes(lines: list[str]) -> list[str]:
    return [line for line in lines if line.startswith(("error ", "warning "))]


class Pinned(RealKernelTest):
    def check(self, arch: str) -> Json:
        done = pteflow("check", self.tree, "--arch", arch, "--config", "defconfig",
                       "--cache-dir", self.cache, "--format", "json", timeout=900)
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        return json.loads(done.stdout)

    def assert_pinned(self, arch: str) -> Json:
        report = self.check(arch)
        release = ".".join(re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) = (\d+)",
                                      (self.tree / "Makefile").read_text(), re.MULTILINE))
        path, lines = HERE / f"pinned/{self.version}-{arch}.txt", pinned_lines(report)
        if os.environ.get("PTEFLOW_PIN"):
            path.write_text("\n".join([release, *lines, ""]))
        pinned_release, *pinned = path.read_text().splitlines()
        if release != pinned_release:
            # Debian serves only its latest release, which may have a store more or fewer.
            lines, pinned = graver_than_notes(lines), graver_than_notes(pinned)
        self.maxDiff = None
        self.assertEqual(lines, pinned)
        stores = report["coverage"]["stores"]
        self.assertGreater(stores["proved"], 4 * (stores["violated"] + stores["unknown"]))
        return report

    def assert_found(self, arch: str, rule: str, file: str, old: str, new: str) -> None:
        known = {finding["fingerprint"] for finding in self.assert_pinned(arch)["findings"]}
        self.edit(file, old, new)
        self.assertIn(rule, [finding["rule"] for finding in self.check(arch)["findings"]
                             if finding["fingerprint"] not in known])


class Linux6_1(Pinned):
    version = "6.1"

    def test_x86(self):
        self.assert_found("x86", "nonpresent-global", SET_MEMORY,
                          "pgprot_val(prot) &= ~_PAGE_GLOBAL;", ";")


class Linux6_12(Pinned):
    def test_x86(self):
        self.assert_found("x86", "mask-misuse", "arch/x86/mm/init.c",
                          "__default_kernel_pte_mask &= ~_PAGE_GLOBAL;", ";")


class Linux7_3(Pinned):
    version = "7.3"

    def test_x86(self):
        self.assert_found("x86", "pat-format", SET_MEMORY,
                          "pgprot = pgprot_4k_2_large(pte_pgprot(first));",
                          "pgprot = pte_pgprot(first);")

    def test_arm64(self):
        self.assert_found("arm64", "write-exec", "arch/arm64/mm/mmu.c",
                          "return rodata_enabled ? PAGE_KERNEL_ROX : PAGE_KERNEL_EXEC;",
                          "return PAGE_KERNEL_EXEC;")

    def test_riscv(self):
        self.assert_found("riscv", "write-exec", "arch/riscv/mm/init.c",
                          "return PAGE_KERNEL_READ_EXEC;", "return PAGE_KERNEL_EXEC;")
