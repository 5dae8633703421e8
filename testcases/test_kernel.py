"""End to end on a real kernel's default configuration."""

import json
import os
from pathlib import Path

from harness import CLEAN, FINDINGS, Json, pteflow
from real_kernel import RealKernelTest
from walk import walk_through_report

FILE = "arch/x86/mm/pat/set_memory.c"
RIGHT = "pgprot_val(prot) &= ~_PAGE_GLOBAL;\n"
WRONG = RIGHT + "\telse\n\t\tpgprot_val(prot) |= _PAGE_GLOBAL & __supported_pte_mask;\n"


def snapshot(tree: Path) -> dict[str, tuple[int, int]]:
    paths = (os.path.join(folder, name)
             for folder, folders, files in os.walk(tree) for name in [".", *folders, *files])
    return {path: (status.st_size, status.st_ctime_ns)
            for path in paths for status in [os.lstat(path)]}


class RealKernel(RealKernelTest):
    def findings(self) -> dict[str, Json]:
        before = snapshot(self.tree)
        done = pteflow("check", self.tree, "--cache-dir", self.cache, "--format", "json",
                       timeout=900)
        self.assertEqual(snapshot(self.tree).items() ^ before.items(), set(), "written to the tree")
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        report = json.loads(done.stdout)
        self.assertIn(FILE, report["coverage"]["files"])
        stores = report["coverage"]["stores"]
        self.assertGreater(stores["proved"], max(100, stores["violated"] + stores["unknown"]))
        return {finding["fingerprint"]: finding for finding in report["findings"]}

    def test_planted_mistake_comes_and_goes(self):
        original = self.findings()

        self.edit(FILE, RIGHT, WRONG)
        added = [(finding["rule"], finding["file"], finding["function"])
                 for fingerprint, finding in self.findings().items() if fingerprint not in original]
        self.assertIn(("implicit-global-set", FILE, "pgprot_clear_protnone_bits"), added)

        self.edit(FILE, WRONG, RIGHT)
        self.assertEqual(self.findings(), original)
        walk_through_report(self, self.tree, "--cache-dir", self.cache)
