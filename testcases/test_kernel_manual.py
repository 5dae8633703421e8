"""Runs the commands of docs/linux-6.12.md."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import blocks, page, shell
from test_kernel import ARCHIVE


@unittest.skipUnless(ARCHIVE.is_file(), f"there is no {ARCHIVE}")
class RealFaults(unittest.TestCase):
    def test_each_command_shows_its_fault(self) -> None:
        home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        (home / "linux").mkdir()
        subprocess.run(["tar", "-xf", ARCHIVE, "--strip-components=1", "-C", home / "linux"],
                       check=True, timeout=600)
        text = page("linux-6.12")
        commands = re.findall(r"`(show .*?)`", text)
        self.assertGreater(len(commands), 10)
        script = "".join([*blocks(text, "sh"), *(f"echo =====; {line}\n" for line in commands)])
        done = shell(script, home, timeout=1100)
        for command, shown in zip(commands, done.stdout.split("=====\n")[1:], strict=True):
            with self.subTest(command):
                file, rule = command.split()[2:]
                self.assertRegex(shown, rf"\A\S*/{file}:.*\[{rule}\]\n  when: ", done.stderr)
