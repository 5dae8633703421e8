"""Runs each semantic patch on its fixture in cocci/: alone in every mode, and through pteflow.

A line of a fixture that must be reported ends in /* wrong */. NAME.res holds the lines that patch
mode must bring in.
"""

import re
import subprocess
import sys
from pathlib import Path

from harness import HERE, KernelTest

PATCHES = HERE.parent / "cocci"


class Patch(KernelTest):
    engines = "cocci"

    def place(self, patch: Path, folder: str | None = None) -> tuple[str, list[int]]:
        """Puts the fixture alone into a tree, and returns its path and its wrong lines."""
        generic = "// Folders:" in patch.read_text()
        name = f"{folder or ('mm' if generic else 'arch/x86/mm')}/fixture.c"
        text = (HERE / "cocci" / patch.with_suffix(".c").name).read_text()
        self.write(name, text)
        wrong = [number for number, line in enumerate(text.splitlines(), 1)
                 if line.endswith("/* wrong */")]
        self.assertTrue(wrong)
        return name, wrong

    def spatch(self, patch: Path, mode: str, name: str, *more: str) -> str:
        """As scripts/coccicheck runs it."""
        options = re.findall("Options:(.*)", patch.read_text())[0].split()
        done = subprocess.run(
            ["spatch", "--python", sys.executable, "-D", mode, "--very-quiet", "--cocci-file",
             patch, *options, *more, "--dir", f"./{Path(name).parent}"],
            cwd=self.tree, text=True, capture_output=True, timeout=60, check=False)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def reported(self, patch: Path, name: str) -> list[int]:
        text = self.spatch(patch, "report", name, "--no-show-diff")
        return sorted(map(int, re.findall(r"fixture\.c:(\d+):\d+-\d+: WARNING: ", text)))

    def modes(self, patch: Path) -> None:
        name, wrong = self.place(patch)
        self.assertEqual(self.reported(patch, name), wrong)
        org = self.spatch(patch, "org", name, "--no-show-diff")
        self.assertEqual(sorted(map(int, re.findall(r"TODO .*fixture\.c::.*?linb=(\d+)", org))),
                         wrong)
        lines = (self.tree / name).read_text().splitlines()
        self.assertEqual(re.findall("^-(?!--)(.*)", self.spatch(patch, "context", name), re.M),
                         [lines[number - 1] for number in wrong])

    def remedy(self, patch: Path) -> None:
        name, _ = self.place(patch)
        added = re.findall(r"^\+(?!\+\+)\s*(.*?)\s*(?:/\* wrong \*/)?$",
                           self.spatch(patch, "patch", name), re.M)
        self.assertEqual(added, (HERE / "cocci" / f"{patch.stem}.res").read_text().splitlines())

    def other_architecture(self, patch: Path) -> None:
        name, wrong = self.place(patch, "arch/mips/mm")
        is_for_some = re.search("// (Arch|Folders):", patch.read_text())
        self.assertEqual(self.reported(patch, name), [] if is_for_some else wrong)
        self.assertEqual([f for f in self.report()["findings"] if f["file"] == name], [])

    def engine(self, patch: Path) -> None:
        """The Keywords and Pick lines must let every match through."""
        name, wrong = self.place(patch)
        rule, message = re.findall("// (?:Rule|Finding): (.*)", patch.read_text())
        self.assertEqual([(f["line"], f["rule"], f["engine"]) for f in self.report()["findings"]
                          if f["file"] == name and f["message"] == message],
                         [(line, rule, "cocci") for line in wrong])


def add_test(patch: Path, kind: str) -> None:
    setattr(Patch, f"test_{patch.stem}_{kind}", lambda self: getattr(self, kind)(patch))


for path in sorted(PATCHES.glob("*.cocci")):
    for what in ("modes", "other_architecture", "engine"):
        add_test(path, what)
    if "\nvirtual patch\n" in path.read_text():
        add_test(path, "remedy")
