"""One of Debian's kernels, unpacked for tests.

All tests with one PTEFLOW_KERNEL_HOME share each tree and its cache, so each undoes its edits.
"""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import HERE, replace_once


class RealKernelTest(unittest.TestCase):
    version = "6.12"
    tree: Path
    cache: Path

    @classmethod
    def setUpClass(cls) -> None:
        home = Path(os.environ.get("PTEFLOW_KERNEL_HOME")
                    or cls.enterClassContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        home /= cls.version
        cls.tree, cls.cache = home / "linux", home / "cache"
        if not cls.tree.exists():
            archive = subprocess.check_output(
                [HERE.parent / "scripts/kernel", "--archive", cls.version], text=True, timeout=900)
            unpacking = home / "unpacking"
            unpacking.mkdir(parents=True, exist_ok=True)
            subprocess.run(["tar", "-xf", archive.strip(), "--strip-components=1", "-C", unpacking],
                           check=True, timeout=600)
            unpacking.rename(cls.tree)

    def restore_later(self, name: str) -> None:
        path = self.tree / name
        self.addCleanup(path.write_bytes, path.read_bytes())

    def edit(self, name: str, old: str, new: str) -> None:
        self.restore_later(name)
        replace_once(self.tree / name, old, new)
