"""The report is the same, byte for byte, however and wherever the check is run."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path
from typing import Any

from edits import FILES
from harness import FINDINGS, HERE, INCLUDE, WRONG, WRONG_STORE, pteflow
from test_engines import SparseTest

Output = tuple[int, str, str]


class BusyTest(SparseTest):
    """A tree in which each engine finds something, and flags cross files."""

    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            if name.startswith("linux/"):
                self.write(name.removeprefix("linux/"), text)
        self.source("r->flags = pte_val(pte);")
        self.write("drivers/Zebra.c", WRONG.replace("unmap", "Zebra"))
        shutil.copy(HERE / "cases/one-cause.c", self.tree / "drivers")
        self.edit("drivers/one-cause.c", "static pgprot_t", "static inline pgprot_t")
        self.build_options()

    def output(self, *arguments: str | Path, command: str = "check", form: str = "json",
               **options: Any) -> Output:
        """Uses the compile database as it is."""
        done = pteflow(command, self.tree, "--compile-commands", self.database, "--format", form,
                       *(arguments or ["--cache-dir", self.cache]), **options)
        return done.returncode, done.stdout, done.stderr

    def reference(self) -> Output:
        status, report, summary = self.output("--no-cache", "-j1")
        self.assertEqual(status, FINDINGS, summary)
        self.assertGreater(len(json.loads(report)["findings"]), 5)
        return status, report, summary


class Sameness(BusyTest):
    def test_jobs_and_cache(self):
        wanted = self.reference()
        for jobs in ("-j7", "-j1", "-j2"):
            self.assertEqual(self.output("--cache-dir", self.cache, jobs), wanted)
        self.assertEqual(self.output("--no-cache", "-j2"), wanted)

    def test_every_format_from_a_cold_and_a_warm_cache(self):
        for command, form in [*(("check", form) for form in ("text", "sarif", "junit", "html")),
                              ("map", "text")]:
            with self.subTest(command=command, form=form):
                self.assertEqual(self.output(command=command, form=form),
                                 self.output("--no-cache", command=command, form=form))

    def test_locale(self):
        """Turkish sorts otherwise than C, has a decimal comma, and has no capital of i."""
        self.write("drivers/größe.c", WRONG.replace("unmap", "größe").replace(";", "; /* é */"))
        self.build_options()
        wanted = self.reference()
        self.assertIn("größe", wanted[1])
        subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", self.home / "tr_TR"],
                       check=True, timeout=120)
        for locale in ("C", "C.UTF-8", "tr_TR", "absent"):
            with self.subTest(locale):
                variables = {"LC_ALL": locale, "LOCPATH": str(self.home), "TZ": "Asia/Kathmandu"}
                self.assertEqual(self.output("--no-cache", env=os.environ | variables), wanted)

    def test_addition_to_the_model_keeps_sparse(self):
        (self.home / "own.yaml").write_text("model: x86\nvocabulary: acme\n")
        self.assertEqual(self.output("--no-cache", "--rules", self.home), self.reference())

    def test_order_of_the_compile_commands(self):
        entries = json.loads(self.database.read_text())
        [twice] = [entry for entry in entries if entry["file"] == "drivers/Zebra.c"]
        entries.append(twice | {"arguments": [*twice["arguments"], "-DZebra=other"]})
        self.database.write_text(json.dumps(entries))
        wanted = self.reference()
        for order in (entries[::-1], random.Random(0).sample(entries, len(entries))):
            self.database.write_text(json.dumps(order))
            self.assertEqual(self.output("--no-cache"), wanted)

    def assert_same_in(self, *places: tuple[str, str]) -> None:
        """Each place is the tree's name and the cache's."""
        wanted = self.reference()
        for tree, cache in places:
            self.tree, self.cache = self.tree.rename(self.home / tree), self.home / cache
            self.build_options()
            self.assertEqual(self.output(), wanted, (tree, cache))

    def test_path_to_the_tree(self):
        self.assert_same_in(("my linux", "cache"), ("línux-核", "cáche"),
                            ("-it's $(odd) [a]*;#:%s", "cache"))

    def test_quote_or_backslash_in_the_path_to_the_tree(self):
        self.assert_same_in(('a"b', "cache"), ("a\\Eb", "cache"))

    def test_space_in_the_path_to_the_cache(self):
        self.assert_same_in(("linux", "my cache"), ("linux", "it's"), ("linux", "100%"))

    def test_links_and_relative_paths(self):
        wanted, real, link = self.reference(), self.tree, self.home / "link"
        link.symlink_to(real.name)
        for in_database, given in ((real, link), (link, real), (link, link),
                                   (real, Path("link/../linux/"))):
            with self.subTest(in_database=in_database, given=given):
                self.tree = in_database
                self.build_options()
                self.tree = given
                self.assertEqual(self.output("--no-cache", cwd=self.home), wanted)


class AsSaved(BusyTest):
    def places(self) -> list[tuple[str, str, str, int, str]]:
        return [(each["engine"], each["rule"], each["file"], each["line"], each["fingerprint"])
                for each in self.report()["findings"]]

    def test_every_source_with_crlf(self):
        wanted = self.places()
        for path in self.tree.rglob("*.[ch]"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n").rstrip())
        self.assertEqual(self.places(), wanted)

    def assert_same_with_bom(self) -> None:
        wanted = self.places()
        for path in self.tree.rglob("*.[ch]"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
        self.assertEqual(self.places(), wanted)

    def test_every_source_with_bom(self):
        self.engines = "flow,cocci"
        self.assert_same_with_bom()

    def test_bom_with_sparse(self):
        self.assert_same_with_bom()

    def test_every_source_in_latin_1(self):
        wanted = self.places()
        for path in self.tree.rglob("*.[ch]"):
            path.write_bytes(path.read_bytes().replace(b";\n", b"; /* gr\xf6\xdfe \xff */\n"))
        self.assertEqual(self.places(), wanted)
        for form in ("json", "sarif", "junit", "html"):
            with self.subTest(form):
                # The harness decodes strictly, as UTF-8.
                self.assertEqual(self.output(form=form)[0], FINDINGS)

    def test_stray_nul_hides_nothing_after_it(self):
        self.write("drivers/nul.c", "/* \0 */\n" + WRONG.replace("unmap", "after_nul"))
        done = self.check()
        self.assertIn("drivers/nul.c", done.stdout + done.stderr)

    def test_source_in_utf_16_is_named(self):
        text = INCLUDE + "void wide(pte_t *ptep)\n{\n" + WRONG_STORE + "}\n"
        (self.tree / "drivers/wide.c").write_bytes(text.encode("utf-16"))
        self.assertIn("drivers/wide.c", self.check().stderr)
