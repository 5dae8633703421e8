"""Debian's linux-source-6.12, or the archive that PTEFLOW_KERNEL names, unpacked for tests.

All tests with one PTEFLOW_KERNEL_HOME share a tree and a cache, so each undoes its edits.
"""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import replace_once

ARCHIVE = Path(os.environ.get("PTEFLOW_KERNEL", "/usr/src/linux-source-6.12.tar.xz"))


@unittest.skipUnless(ARCHIVE.is_file(), f"there is no {ARCHIVE}")
class RealKernelTest(unittest.TestCase):
    tree: Path
    cache: Path

    @classmethod
    def setUpClass(cls) -> None:
        home = Path(os.environ.get("PTEFLOW_KERNEL_HOME")
                    or cls.enterClassContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        cls.tree, cls.cache = home / "linux", home / "cache"
        if not cls.tree.exists():
            unpacking = home / "unpacking"
            unpacking.mkdir(parents=True, exist_ok=True)
            subprocess.run(["tar", "-xf", ARCHIVE, "--strip-components=1", "-C", unpacking],
                           check=True, timeout=600)
            unpacking.rename(cls.tree)

    def restore_later(self, name: str) -> None:
        path = self.tree / name
        self.addCleanup(path.write_bytes, path.read_bytes())

    def edit(self, name: str, old: str, new: str) -> None:
        self.restore_later(name)
        replace_once(self.tree / name, old, new)
