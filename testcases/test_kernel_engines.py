"""The other engines, --fix and kbuild's own checker targets, on a real kernel with KFENCE."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from harness import FINDINGS, HERE, PTEFLOW, pteflow
from real_kernel import RealKernelTest

KMMIO = "arch/x86/mm/kmmio.c"
KFENCE = "arch/x86/include/asm/kfence.h"
OPTIONS = ["64BIT", "CPU_MITIGATIONS", "MITIGATION_PAGE_TABLE_ISOLATION", "KFENCE"]


class RealKernel(RealKernelTest):
    def setUp(self):
        self.build = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        self.make("ARCH=x86", "tinyconfig")
        self.shell("scripts/config", "--file", self.build / ".config",
                   *(word for option in OPTIONS for word in ("-e", option)))
        self.make("olddefconfig")

    def shell(self, *command: str | Path) -> str:
        # The tree may lie in a repository, to whose top git would apply a patch.
        done = subprocess.run(command, cwd=self.tree, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=900, check=False,
                              env=os.environ | {"GIT_CEILING_DIRECTORIES": str(self.tree.parent)})
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def make(self, *arguments: str) -> str:
        return self.shell("make", "-s", f"-j{os.cpu_count()}", f"O={self.build}", *arguments)

    def make_checked(self) -> str:
        return self.make("C=2", f"CHECK={PTEFLOW} kbuild --cache-dir {self.cache}",
                         "mm/kfence/core.o", "lib/sort.o")

    def test_find_fix_and_compile(self):
        self.edit(KMMIO, "pte_clear(&init_mm, 0, pte);",
                  "set_pte_atomic(pte, __pte(v & ~_PAGE_PRESENT));")
        patch = HERE.parent / "cocci/present_without_global.cocci"
        self.assertRegex(self.make("coccicheck", f"COCCI={patch}", "MODE=report",
                                   f"M={self.tree}/arch/x86/mm"), KMMIO + r":\d+:\S+ WARNING")
        self.assertRegex(self.make_checked(), KFENCE + r":\d+:\d+: warning: .*\[nonpresent-global")

        done = pteflow("check", self.tree, "--build", self.build, "--cache-dir", self.cache,
                       "--fix", "--format", "json", timeout=900)
        self.assertEqual(done.returncode, FINDINGS, done.stderr)
        fixed = {f["file"]: f for f in json.loads(done.stdout)["findings"] if f["diff"]}
        self.assertEqual((fixed[KMMIO]["engine"], fixed[KFENCE]["engine"]), ("cocci", "flow"))

        (self.build / "fix.patch").write_text(fixed[KFENCE]["diff"])
        self.restore_later(KFENCE)
        self.shell("git", "apply", self.build / "fix.patch")
        self.assertEqual(self.make_checked(), "")
