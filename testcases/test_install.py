"""Builds a clone, installs and packages it, deletes it, and then uses what is left."""

import gzip
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import FINDINGS, HERE, WRONG, pteflow
from series_harness import git
from test_engines import FILE, SparseTest

UNBUILT = "#ifdef CONFIG_OFF\n" + WRONG + "#endif\n"


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, text=True, capture_output=True, timeout=500,
                          check=False)
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stdout}{done.stderr}")
    return done.stdout


class Installed(SparseTest):
    prefixes: list[Path]
    package: Path

    @classmethod
    def setUpClass(cls) -> None:
        home = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        origin, source = home / "origin", home / "source"
        shutil.copytree(HERE.parent, origin,
                        ignore=shutil.ignore_patterns(".git", "build", "build-*", "node_modules"))
        for step in ["init"], ["add", "."], ["commit", "-m", "all"]:
            git(origin, *step)
        git(home, "clone", origin.as_uri(), source)
        run("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Unoptimised", cwd=source)
        run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=source)
        run("cmake", "--install", "build", "--prefix", home / "a prefix", cwd=source)
        run("cpack", "-B", home, cwd=source / "build")
        (cls.package,) = home.glob("pteflow_*.deb")
        run("dpkg-deb", "--extract", cls.package, home / "root")
        shutil.rmtree(origin)
        shutil.rmtree(source)
        cls.prefixes = [home / "a prefix", home / "root/usr"]

    def test_every_engine_finds_its_fault(self) -> None:
        self.write("drivers/built.c", WRONG)
        self.write("drivers/unbuilt.c", UNBUILT)
        self.source("r->flags = pte_val(pte);")
        for prefix in self.prefixes:
            for engines, name in (("flow", "drivers/built.c"), ("cocci", "drivers/unbuilt.c"),
                                  ("sparse", FILE)):
                with self.subTest(prefix=prefix.name, engines=engines):
                    done = pteflow("check", self.tree, *self.build_options(), "--format", "json",
                                   "--engines", engines, program=prefix / "bin/pteflow",
                                   cwd=self.home)
                    self.assertEqual(done.returncode, FINDINGS, done.stderr)
                    self.assertIn(name,
                                  [found["file"] for found in json.loads(done.stdout)["findings"]])

    def test_version_through_a_link(self) -> None:
        link = self.home / "pteflow"
        link.symlink_to(self.prefixes[0] / "bin/pteflow")
        self.assertRegex(run(link, "--version"), r"pteflow \d+\.\d+.*\nlibclang: .*\d+\.\d+")

    def test_dependencies(self) -> None:
        depends = run("dpkg-deb", "--field", self.package, "Depends")
        for name in ("libclang1-", "libglib2.0-0", "libbdd", "picosat", "make", "bison",
                     "coccinelle", "sparse"):
            self.assertIn(name, depends)

    def test_man_page_has_every_option_and_rule(self) -> None:
        page = gzip.decompress((self.prefixes[1] / "share/man/man1/pteflow.1.gz").read_bytes())
        head, *sections = page.decode().replace("\\-", "-").split('.SS "pteflow ')
        self.assertIn(".TH PTEFLOW 1", head)
        commands = re.findall(r"(?m)^  (\w+) ", pteflow("--help").stdout)
        self.assertEqual([section.split()[0] for section in sections], commands)
        for command, section in zip(commands, sections):
            for option in re.findall(r"(?m)^  (?:-\w, )?(--(?!help)\S+)",
                                     pteflow(command, "--help").stdout):
                self.assertIn(f"{option}\\fR", section)
        for line in pteflow("explain").stdout.splitlines():
            self.assertIn(f"\\fB{line.split()[0]}\\fR", sections[-1])

    def complete(self, *words: str) -> list[str]:
        prefix = self.prefixes[1]
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pteflow "$1"; '
                  'echo "${COMPREPLY[@]}"')
        return run("bash", "-c", script, prefix / "share/bash-completion/completions/pteflow",
                   prefix / "bin/pteflow", *words).split()

    def test_completion(self) -> None:
        for words, wanted in ((["se"], ["series"]),
                              (["series", "--as"], ["--as-given"]),
                              (["check", "--as"], []),
                              (["check", "--format", "j"], ["json", "junit"]),
                              (["check", "--fail-on", "="], ["note", "warning", "error"]),
                              (["check", "--arch", "=", "x"], ["x86"]),
                              (["check", "--engines", "flow,s"], ["flow,sparse"]),
                              (["explain", "nonpresent-g"], ["nonpresent-global"]),
                              (["check", "li"], [])):
            with self.subTest(words):
                self.assertEqual(self.complete(*words), wanted)
