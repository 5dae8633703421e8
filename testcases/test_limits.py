"""Input of absurd size or depth ends in a result or a clear error, within a cap on memory and
processor time."""

import gzip
import resource
from pathlib import Path

from harness import (BAD_INPUT, FINDINGS, INCLUDE, INCOMPLETE, SANITIZED, WRONG, WRONG_STORE,
                     CommandTest, Process, pteflow)

FILE = "arch/x86/mm/absurd.c"
RULE = "rule: own\nseverity: note\nsummary: s\nfix: f\nchecks:\n  - message: m\n    when: "
DEEP = 100000


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (15 if SANITIZED else 4,) * 2)
    if not SANITIZED:  # AddressSanitizer reserves terabytes.
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30,) * 2)


class LimitTest(CommandTest):
    def capped(self, *arguments: str | Path) -> Process:
        return self.check(*arguments, preexec_fn=cap)


class Source(LimitTest):
    engines = "flow,cocci,sparse"

    def assert_found_or_named(self, body: str, before: str = "") -> None:
        self.write("drivers/plain.c", WRONG)
        self.write(FILE, f"{INCLUDE}{before}void absurd(pte_t *ptep, int n)\n"
                         f"{{\n{body}\n{WRONG_STORE}}}\n")
        done = self.capped()
        self.assertIn(done.returncode, (FINDINGS, INCOMPLETE), done.stderr[-2000:])
        self.assertIn("drivers/plain.c:4:", done.stdout)
        self.assertIn(FILE, done.stdout if done.returncode == FINDINGS else done.stderr)

    def test_parentheses(self):
        self.assert_found_or_named("n = " + "(" * DEEP + "1" + ")" * DEEP + ";")

    def test_blocks(self):
        self.assert_found_or_named("{" * DEEP + "}" * DEEP)

    def test_operators(self):
        self.assert_found_or_named("n = n" + " + n" * DEEP + ";")

    def test_prefixes(self):
        self.assert_found_or_named("n = " + "~" * DEEP + "n;")

    def test_nested_loops(self):
        self.assert_found_or_named("for (int i = 0; i < n; i++)\n" * 200 + "ptep++;")

    def test_conditionals(self):
        self.assert_found_or_named("#if 1\n" * 300 + "#endif\n" * 300)

    def test_file_that_includes_itself(self):
        self.assert_found_or_named("", '#include "absurd.c"\n')

    def test_huge_array(self):
        self.assert_found_or_named("static const pteval_t all[1 << 30] = {[5] = _PAGE_RW};\n"
                                   "pteval_t local[1 << 24] = {0};\n"
                                   "set_pte(ptep + 1, __pte(all[n] | local[n]));")

    def test_long_line(self):
        self.assert_found_or_named("/* " + "pte_t " * 2000000 + "*/")


class Files(LimitTest):
    def test_condition(self):
        for name, when in (("parentheses", "(" * DEEP + "true" + ")" * DEEP),
                           ("negations", "true && " + "!" * DEEP + "true")):
            with self.subTest(name):
                self.assert_refused(self.capped("--rules", self.rule_folder(RULE + when)),
                                    "own.yaml:7:")

    def test_long_condition(self):
        done = self.capped("--rules", self.rule_folder(RULE + "PTI && " * DEEP + "!PTI"))
        self.assertTrue(done.returncode == 0 or "own.yaml:7:" in done.stderr, done.stderr)

    def test_definitions_that_double(self):
        text = "model: x86\ndefinitions:\n  - {name: d0, is: new.RW}\n" + "".join(
            f"  - {{name: d{n + 1}, is: d{n} || d{n}}}\n" for n in range(60))
        done = self.capped("--rules", self.rule_folder(f"{text}---\n{RULE}d60 && !d60"))
        self.assertTrue(done.returncode == 0 or "own.yaml:" in done.stderr, done)

    def test_deep_yaml(self):
        folder = self.rule_folder("model: x86\nvocabulary: " + "[" * DEEP + "]" * DEEP)
        self.assert_refused(self.capped("--rules", folder), "own.yaml:")

    def test_yaml_aliases(self):
        aliases = "model: x86\nvocabulary:\n  - &a0 [x, x]\n" + "".join(
            f"  - &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
        for name, text in (("aliases", aliases), ("cycle", "model: x86\nleaves: &a [*a]")):
            with self.subTest(name):
                self.assert_refused(self.capped("--rules", self.rule_folder(text)), "own.yaml:")

    def assert_refused_as(self, path: Path, *kinds: str) -> None:
        options = self.build_options()
        self.write("Makefile", "")
        commands: dict[str, list[str | Path]] = {
            "baseline": ["check", self.tree, *options, "--baseline", path],
            "database": ["check", self.tree, "--no-cache", "--compile-commands", path],
            "config": ["check", self.tree, "--no-cache", "--config", path],
            "series": ["series", self.tree, path, *options], "report": ["report", path]}
        for kind in kinds:
            done = pteflow(*commands[kind], preexec_fn=cap)
            self.assertEqual(done.returncode, BAD_INPUT, f"{kind}: {done.stderr[-2000:]}")
            self.assertIn(path.name, done.stderr)
            self.assertLess(len(done.stderr), 2000)

    def test_deep_json(self):
        path = self.home / "deep.json"
        path.write_text("[" * DEEP + "]" * DEEP)
        self.assert_refused_as(path, "baseline", "database", "config", "series", "report")

    def huge_file(self) -> Path:
        if SANITIZED:
            self.skipTest("memory cannot be capped")
        path = self.home / "huge"
        with path.open("w") as file:
            file.truncate(8 << 30)
        return path

    def test_huge_file(self):
        self.assert_refused_as(self.huge_file(), "baseline", "database", "config", "report")

    def test_mailbox_that_unpacks_to_gigabytes(self):
        packed = self.home / "thread.mbox.gz"
        packed.write_bytes(gzip.compress(b"\n" * (16 << 20)) * 512)
        done = pteflow("series", self.tree, packed, *self.build_options(), preexec_fn=cap)
        self.assert_refused(done, "the limit is 256 MiB")

    def test_huge_mailbox(self):
        self.assert_refused_as(self.huge_file(), "series")
