"""Runs the commands of docs/linux-6.12.md."""

import re
import tempfile
from pathlib import Path

from manual import blocks, page, shell
from real_kernel import RealKernelTest


class RealFaults(RealKernelTest):
    def test_each_command_shows_its_fault(self) -> None:
        home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        (home / "linux").symlink_to(self.tree)
        (home / ".cache").mkdir()
        self.cache.mkdir(exist_ok=True)
        (home / ".cache/pteflow").symlink_to(self.cache)
        text = page("linux-6.12")
        commands = re.findall(r"`(show .*?)`", text)
        self.assertGreater(len(commands), 10)
        script = "".join([*blocks(text, "sh"), *(f"echo =====; {line}\n" for line in commands)])
        done = shell(script, home, timeout=1100)
        for command, shown in zip(commands, done.stdout.split("=====\n")[1:], strict=True):
            with self.subTest(command):
                file, rule = command.split()[2:]
                self.assertRegex(shown, rf"\A\S*/{file}:.*\[{rule}\]\n  when: ", done.stderr)
