"""pteflow series on a real kernel, with no options: configurations, and changes to the build."""

import difflib
import json
import os
import tempfile
from pathlib import Path

from harness import CLEAN, FINDINGS, INCOMPLETE, Json, pteflow
from real_kernel import RealKernelTest
from series_harness import NOTHING, outcome, remarks

STORE = """#include <linux/mm.h>
void {0}(struct mm_struct *mm, pte_t *p);
void {0}(struct mm_struct *mm, pte_t *p)
{{
\tset_pte_at(mm, 0, p, pfn_pte({1}, PAGE_KERNEL));
}}
"""


def store(name: str, test: str = "1", frame: str = "1") -> str:
    return f"#if {test}\n{STORE.format(name, frame)}#endif\n"


class Chosen(RealKernelTest):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="pteflow-test-")))

    def mails(self, *patches: dict[str, str]) -> str:
        """Each patch appends texts to files. A text with a | replaces what stands before that."""
        texts: dict[str, str] = {}
        lines: list[str] = []
        for number, patch in enumerate(patches, 1):
            lines.append("From x Mon Sep 17 00:00:00 2001\n"
                         f"Subject: [PATCH {number}/{len(patches)}] change\n\n---\n")
            for name, text in patch.items():
                path = self.tree / name
                old = texts.get(name, path.read_text() if path.exists() else "")
                found, bar, put = text.partition("|")
                texts[name] = old.replace(found, put, 1) if bar else old + text
                lines += difflib.unified_diff(old.splitlines(True), texts[name].splitlines(True),
                                              f"a/{name}" if old else os.devnull, f"b/{name}")
            lines.append("\n")
        return "".join(lines)

    def series(self, status: int, mails: str, *options: str) -> Json:
        done = pteflow("series", self.tree, "-", "--cache-dir", self.cache, "--engines", "flow",
                       "--format", "json", *options, input=mails, timeout=900)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def choices(self, patch: dict[str, str]) -> list[str]:
        done = pteflow("series", self.tree, "-", "--cache-dir", self.cache,
                       "--list-configurations", input=self.mails(patch), timeout=900)
        self.assertEqual(done.returncode, CLEAN, done.stderr)
        return [line.split("chose ")[1].split(",")[0].removeprefix("the configuration ")
                for line in done.stdout.splitlines()]

    def test_choices(self) -> None:
        for patch, expected in [
                ({"mm/ksm.c": store("a"), "arch/x86/xen/p2m.c": store("b")}, ["x86-64"]),
                ({"mm/vmalloc.c": store("a", "!defined(CONFIG_KSM)"),
                  "arch/x86/mm/dump_pagetables.c": store("b", "defined(CONFIG_PTDUMP_DEBUGFS)")},
                 ["x86-64 with PTDUMP_DEBUGFS=y KSM=n"]),
                ({"arch/x86/mm/init_32.c": store("a")}, ["x86-32"]),
                ({"arch/x86/include/asm/pgtable-3level.h": "#define MORE 1\n"}, ["x86-32"]),
                ({"mm/gup.c": store("a") + store("b", "defined(CONFIG_ARM64)")},
                 ["x86-64", "arm64"]),
                ({"net/ipv4/tcp.c": "int counter;\n"}, ["defconfig"])]:
            with self.subTest(list(patch)):
                self.assertEqual(self.choices(patch), expected)

    def test_two_configurations_and_code_that_none_builds(self) -> None:
        report = self.series(INCOMPLETE, self.mails(
            {"mm/ksm.c": store("a"), "arch/x86/mm/init_32.c": store("b")},
            {"mm/ksm.c": store("c", "defined(CONFIG_PPC64)")},
            {"mm/ksm.c": store("d", "defined(CONFIG_MISSPELT)")}), "--arch", "x86")
        self.assertEqual(report["configurations"], ["x86-64", "x86-32"])
        self.assertEqual(outcome(report), [(["private-global"] * 2, []), NOTHING, NOTHING])
        self.assertRegex(remarks(report, 2)[0], "no configuration .* needs .*CONFIG_PPC64")
        (failure,) = report["coverage"]["failures"]
        self.assertRegex(failure["text"], "patch 3: no configuration .*CONFIG_MISSPELT")
        coverage = report["coverage"]
        self.assertEqual((coverage["analysed_lines"], coverage["changed_lines"]), (8, 18))

    def test_feature_with_its_own_option_object_and_header(self) -> None:
        mark = self.home / "ran"
        report = self.series(FINDINGS, self.mails(
            {"mm/local/map.c": store("a", "defined(CONFIG_LOCAL)", "LOCAL_FRAME")},
            {"mm/Kconfig": 'source "mm/local/Kconfig"\n',
             "mm/local/Kconfig": f'config LOCAL\n\tbool "Local"\n\t$(shell,touch {mark})\n'
                                 f'config SHELL\n\tstring\n\tdefault "touch {mark};"\n',
             "mm/Makefile": f"obj-$(CONFIG_LOCAL) += local/\nX := $(shell touch {mark})\n",
             "mm/local/Makefile": "obj-y += map.o\n",
             "kernel/bounds.c": "\treturn 0;|\tDEFINE(LOCAL_FRAME, 7);\n\treturn 0;"}))
        self.assertFalse(mark.exists())
        self.assertEqual(report["configurations"], ["x86-64+LOCAL"])
        self.assertEqual(outcome(report), [NOTHING, (["private-global"], [])])
        self.assertEqual([remark.split(":")[0] for remark in remarks(report, 2)
                          if "more than data" in remark], ["mm/Makefile", "mm/local/Kconfig"])

    def test_header_source_reads_nothing_else(self) -> None:
        secret = self.home / "secret"
        secret.write_text("#error the password\n")
        mails = self.mails({"mm/ksm.c": store("a"), "kernel/bounds.c": f'#include "{secret}"\n'})
        report = json.dumps(self.series(INCOMPLETE, mails))
        self.assertIn("the changed build does not work", report)
        self.assertNotIn("the password", report)
        self.assertIn("the password", json.dumps(self.series(INCOMPLETE, mails, "--trust-build")))
