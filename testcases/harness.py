"""Runs pteflow on a temporary copy of the miniature kernel."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PTEFLOW = Path(os.environ.get("PTEFLOW", HERE.parent / "build/pteflow")).resolve()
SANITIZED = b"__asan_init" in PTEFLOW.read_bytes()
CLEAN, FINDINGS, BAD_INPUT, INCOMPLETE = range(4)
FLAGS = ["-nostdinc", "-Iarch/x86/include", "-Iinclude", "-std=gnu11", "-DCONFIG_X86_64=1"]
ALL_FLAGS = ["-DCONFIG_ALL_FLAGS=1", *(f"-DCONFIG_{option}=1" for option in (
    "HAVE_ARCH_HUGE_VMAP", "ARCH_ENABLE_THP_MIGRATION", "HUGETLB_PAGE", "MIGRATION",
    "USERFAULTFD"))]

INCLUDE = "#include <linux/mm.h>\n"
WRONG_STORE = "    set_pte(ptep, __pte(pte_val(*ptep) & ~_PAGE_PRESENT));\n"
WRONG = INCLUDE + "void unmap(pte_t *ptep)\n{\n" + WRONG_STORE + "}\n"

Json = dict[str, Any]
Process = subprocess.CompletedProcess[str]


def pteflow(*arguments: str | Path, program: Path = PTEFLOW, timeout: int = 120,
            **options: Any) -> Process:
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([program, *arguments], text=True, timeout=timeout, check=False,
                          **options)


def rules_of(report: Json) -> list[str]:
    return sorted(finding["rule"] for finding in report["findings"])


def replace_once(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    if text.count(old) != 1:
        raise ValueError(f"{path} has {old!r} {text.count(old)} times, not once")
    path.write_text(text.replace(old, new))


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


def is_running(pid: str) -> bool:
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


class KernelTest(unittest.TestCase):
    """Each test gets a tree and a cache of its own."""

    maxDiff = None
    engines = "flow"

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        self.tree = self.home / "linux"
        self.cache = self.home / "cache"
        self.database = self.home / "compile_commands.json"
        self.flags = list(FLAGS)
        shutil.copytree(HERE / "kernel", self.tree)

    def write(self, name: str, text: str) -> Path:
        path = self.tree / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def edit(self, name: str, old: str, new: str) -> None:
        replace_once(self.tree / name, old, new)

    def add_kbuild(self) -> None:
        """Gives the tree makefiles, and two scripts that they run."""
        shutil.copytree(HERE / "kbuild", self.tree, dirs_exist_ok=True)
        for script in "scripts/probe.sh", "include/linux/host.h":
            self.write(script, "true\n")

    def copy_program(self, worker: str | None = None) -> Path:
        """A pteflow whose files may be edited. Its parser may be a shell script."""
        folder = self.home / "bin"
        for data in ("rules", "cocci"):
            shutil.copytree(HERE.parent / data, folder / f"pteflow-{data}")
        parser = Path(shutil.copy(f"{PTEFLOW}-parse", folder))
        if worker:
            parser.write_text(f"#!/bin/sh\n{worker}\n")
        return Path(shutil.copy(PTEFLOW, folder))

    def build_options(self) -> list[str | Path]:
        """Writes a compile database for the tree as it is now, and returns options that use it."""
        sources = sorted(str(path.relative_to(self.tree)) for path in self.tree.rglob("*.c"))
        self.database.write_text(json.dumps(
            [{"directory": str(self.tree), "file": source,
              "arguments": ["gcc", *self.flags, "-c", source]} for source in sources], indent=1))
        return ["--compile-commands", self.database, "--cache-dir", self.cache]

    def check(self, *arguments: str | Path, **options: Any) -> Process:
        return pteflow("check", self.tree, *self.build_options(), "--engines", self.engines,
                       *arguments, **options)

    def report(self, *arguments: str | Path) -> Json:
        """The JSON of a check that must be complete."""
        done = self.check("--format", "json", *arguments)
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        report: Json = json.loads(done.stdout)
        self.assertTrue(report["coverage"]["complete"])
        return report


class CommandTest(KernelTest):
    def assert_ends(self, done: Process, status: int, message: str) -> None:
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(message, done.stderr)

    def assert_refused(self, done: Process, message: str) -> None:
        self.assert_ends(done, BAD_INPUT, message)
        self.assertEqual(done.stdout, "")

    def rule_folder(self, text: str) -> Path:
        folder = self.home / "rules"
        folder.mkdir(exist_ok=True)
        (folder / "own.yaml").write_bytes(text.encode())
        return folder
