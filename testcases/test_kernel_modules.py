"""An external module on real kernels: the model's stubs say what the kernel's own code does."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import FINDINGS, HERE, PTEFLOW, Json, pteflow
from real_kernel import RealKernelTest

# A small kernel that has the real code of the stubs. i915 brings in vmap_pfn().
OPTIONS = """64BIT MODULES CPU_MITIGATIONS MITIGATION_PAGE_TABLE_ISOLATION X86_USER_SHADOW_STACK
             MTRR X86_PAT PCI DRM DRM_I915""".split()
FLAGS = "PRESENT RW USER ACCESSED DIRTY GLOBAL NX SPECIAL".split()
CHANGE = ("derived && in_place && level.pte && !in.large_as_pte && old.PRESENT && "
          "!changed_by.fixed_rights")
CHANGERS = [f"set_memory_{what}"
            for what in "ro nx rw x rox np np_noalias global nonglobal".split()]
# The kernel's own do their work in a function that has an underscore before the name.
CACHE_CHANGERS = ["set_memory_uc", "set_memory_wc", "set_memory_wb"]


def probing_rules(has_source: bool) -> str:
    """A rule whose findings tell the bits of each sample, and those that set_memory_*() change."""
    samples = re.findall(r"(?m)^SAMPLE\((\w+)", (HERE / "module/samples.c").read_text())
    functions = {name: name for name in [*(f"sample_{name}" for name in samples), *CHANGERS]}
    functions |= {name: "_" * has_source + name for name in CACHE_CHANGERS}
    checks = [(f"in.sample_{name} && level.pte && {sign}new.{flag}", f"{name} has {sign}{flag}")
              for name in samples for flag in FLAGS for sign in ("", "!")]
    checks += [(f"in.{name} && {CHANGE} && {was}old.{flag} && {now}new.{flag}",
                f"{name} gives {now}{flag}")
               for name in CHANGERS + CACHE_CHANGERS for was, now in (("!", ""), ("", "!"))
               for flag in FLAGS + ["PWT", "PCD", "PAT"] * name.endswith("wb")]
    model = {"model": "x86",
             "contexts": [{"name": name, "functions": function, "reason": "It is probed."}
                          for name, function in functions.items()]}
    rule = {"rule": "probe", "severity": "note", "summary": "Tells bits.", "fix": "none",
            "checks": [{"when": when, "message": text, "blame": "store"} for when, text in checks]}
    return f"{json.dumps(model)}\n---\n{json.dumps(rule)}\n"


def probed(report: Json) -> set[tuple[str, str]]:
    """Each bit with its machines. A condition on a parameter of the kernel's own does not count."""
    return {(f["message"], re.sub(r"^\w+ is false$", "always", f["when"]))
            for f in report["findings"] if f["rule"] == "probe"}


class Linux6_12(RealKernelTest):
    maxDiff = None

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))
        self.module = Path(shutil.copytree(HERE / "module", self.home / "module"))
        (self.home / "rules").mkdir()
        self.planted = sorted(
            (str(path.relative_to(self.module)), number, rule)
            for path in self.module.rglob("*.c")
            for number, line in enumerate(path.read_text().splitlines(), 1)
            for rule in re.findall(r"; +/\* (\S+) \*/", line))

    def run_make(self, *arguments: str | Path) -> str:
        done = subprocess.run(["make", "-s", "-j2", *arguments], text=True, capture_output=True,
                              timeout=600, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def configuration(self) -> Path:
        wanted = self.home / "wanted"
        wanted.write_text("".join(f"CONFIG_{option}=y\n" for option in OPTIONS))
        self.run_make("-C", self.tree, f"O={self.home}/configured", "ARCH=x86", "HOSTCFLAGS=-O0",
                      f"KCONFIG_ALLCONFIG={wanted}", "allnoconfig")
        return self.home / "configured/.config"

    def package_headers(self, build: Path) -> Path:
        """In two folders, as Debian has them."""
        common, flavour = self.home / "headers-common", self.home / "headers-amd64"
        for folder in "include", "arch/x86/include":
            shutil.copytree(self.tree / folder, common / folder)
        for makefile in "Makefile", "arch/x86/Makefile":
            shutil.copy(self.tree / makefile, common / makefile)
        (common / "scripts").symlink_to(self.tree / "scripts")
        shutil.copytree(build, flavour, ignore=shutil.ignore_patterns("source"))
        (flavour / "Makefile").write_text(f"KBUILD_OUTPUT={flavour}\ninclude {common}/Makefile\n")
        return flavour

    def check(self, kernel: Path, *arguments: str | Path) -> Json:
        (self.home / "rules/probe.yaml").write_text(probing_rules(kernel == self.tree))
        done = pteflow("check", kernel, *arguments, "--cache-dir", self.home / "cache",
                       "--rules", self.home / "rules", "--engines", "flow", "--format", "json",
                       timeout=600)
        self.assertEqual(done.returncode, FINDINGS, done.stderr)
        report: Json = json.loads(done.stdout)
        self.assertEqual([(f["file"], f["line"], f["rule"]) for f in report["findings"]
                          if f["rule"] != "probe" and (self.module / f["file"]).exists()],
                         self.planted)
        return report

    def assert_make_finds_all(self, kernel: Path) -> None:
        printed = self.run_make(
            "-C", kernel, f"M={self.module}", "C=1", "objtool=true", "objtool_dep=",
            f"CHECK={PTEFLOW} kbuild --cache-dir {self.home}/cache", "kernel_maps.o", "user_maps.o")
        found = re.findall(rf"(?m)^{self.module}/(\S+):(\d+):\d+: .* \[(\S+)\]$", printed)
        self.assertEqual(sorted((file, int(line), rule) for file, line, rule in found),
                         self.planted, printed)
        self.assertNotIn("pteflow:", printed)

    def test_source_and_headers_agree(self) -> None:
        real = self.check(self.tree, self.module, "arch/x86/mm", "--config", self.configuration())
        (build,) = self.home.glob("cache/builds/*/out")
        headers = self.package_headers(build)
        stubbed = self.check(headers, self.module)
        self.assertEqual(stubbed["coverage"]["stores"]["unknown"], 0)
        self.assertEqual(probed(stubbed), probed(real))
        self.assertLessEqual({("vmap has NX", "NX"), ("remap has USER", "always"),
                              ("set_memory_ro gives !RW", "always")}, probed(real))
        self.assert_make_finds_all(headers)


class Linux7_3(Linux6_12):
    version = "7.3"
