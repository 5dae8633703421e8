"""The manual's commands work, its links lead somewhere, and it keeps up with the program."""

import gzip
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import CLEAN, FINDINGS, INCLUDE, WRONG, pteflow, rules_of
from manual import PAGES, ROOT, blocks, page, shell
from series_harness import UNMAP, SeriesTest

# What a command needs that the miniature kernel has under another name.
STAND_INS = {"arch/x86/mm/pat/set_memory.c:1074": f"{UNMAP}:4", "TREE": "linux"}


def commands(text: str) -> list[str]:
    """Those that run pteflow for x86, and those that use what it wrote."""
    lines = [line for block in blocks(text, "sh") for line in block.splitlines()]
    lines += [line[2:] for block in blocks(text, "text") for line in block.splitlines()
              if line.startswith("$ ")]
    return [line for line in lines if line.startswith(("pteflow ", "git -C linux "))
            and not re.search("arm64|riscv", line)]


def anchors(text: str) -> set[str]:
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", text)}


class Commands(SeriesTest):
    def setUp(self) -> None:
        super().setUp()
        (self.home / "vendor").mkdir()
        for number, block in enumerate(blocks(page("rules"), "yaml")):
            (self.home / f"vendor/{number}.yaml").write_text(block)

    def test_every_command(self) -> None:
        self.add_kbuild()
        self.write("mm/unmap.c", WRONG.replace("unmap", "drop"))
        self.standard()
        self.save(gzip.compress("".join(self.mails()).encode()), "thread.mbox.gz")
        for name in "defconfig", "debug", "pae":
            shell(f"pteflow check linux --format json -o {name}.json", self.home)
        found = [command for path in PAGES for command in commands(path.read_text())]
        self.assertGreater(len(found), 12)
        for command in found:
            with self.subTest(command):
                for real, ours in STAND_INS.items():
                    command = command.replace(real, ours)
                done = shell(command.split(" | ")[0], self.home)
                self.assertIn(done.returncode,
                              (CLEAN, FINDINGS) if command.startswith("pteflow") else (0,),
                              done.stderr)
                for output in re.findall(r" -o (\S+)", command):
                    self.assertTrue((self.home / output).stat().st_size)

    def test_configuration_is_named_without_its_path(self) -> None:
        self.assertEqual(self.report()["configuration"], f"{self.home.name}/compile_commands.json")

    def test_example_of_explain(self) -> None:
        (shown,) = blocks(page("rules"), "text")
        command, output = shown.removeprefix("$ ").split("\n", 1)
        self.assertEqual(shell(command, self.home).stdout, output)

    def test_example_rules(self) -> None:
        header = self.tree / "include/linux/mm.h"
        original = header.read_text()
        for flag, wanted in ("_PAGE_PCD", "acme-wrprotect"), ("_PAGE_RW", "acme-cached-window"):
            with self.subTest(flag):
                header.write_text(
                    original + "void acme_write_pte(pte_t *ptep, pte_t pte);\n"
                    "static inline pte_t pte_wrprotect(pte_t pte)\n"
                    f"{{ return __pte(pte_val(pte) & ~{flag}); }}\n")
                self.write("drivers/acme.c", INCLUDE + "void acme_map_window(pte_t *ptep)\n{\n"
                           "    acme_write_pte(ptep, pfn_pte(1, "
                           f"__pgprot(pgprot_val(PAGE_KERNEL) | {flag})));\n}}\n")
                self.assertEqual(rules_of(self.report("--rules", self.home / "vendor")), [wanted])


class Pages(unittest.TestCase):
    def test_links(self) -> None:
        for path in PAGES:
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)",
                                           path.read_text()):
                with self.subTest(page=path.name, link=name, anchor=anchor):
                    target = path.parent / name if name else path
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target.read_text()))

    def test_usage_has_every_command_and_option(self) -> None:
        usage = page("usage")
        for command in re.findall(r"(?m)^  (\w+) ", pteflow("--help").stdout):
            self.assertIn(f"`pteflow {command}", usage)
            for option in re.findall(r"(?m)^  (?:-\w, )?(--(?!help)[\w-]+)",
                                     pteflow(command, "--help").stdout):
                self.assertIn(f"`{option}", usage)

    def test_rule_pages_are_current(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, ROOT / "scripts/rule-pages", folder], check=True)
            made, kept = ({path.name: path.read_text() for path in place.iterdir()}
                          for place in (Path(folder), ROOT / "docs/rules"))
        self.assertEqual(made, kept, "run scripts/rule-pages")
