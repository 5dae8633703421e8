"""pteflow check --fix"""

import subprocess

from harness import CLEAN, FINDINGS, INCLUDE, WRONG, WRONG_STORE, KernelTest, rules_of

FILE = "drivers/unmap.c"
FLIP = (INCLUDE + "void flip(pte_t *ptep)\n{\n\tpteval_t bits;\n\n"
        "\tbits = pte_val(*ptep) ^ _PAGE_PRESENT;\n\tset_pte(ptep, __pte(bits));\n}\n")


class Fix(KernelTest):
    engines = "flow,cocci,sparse"

    def contents(self) -> dict[str, bytes]:
        return {str(path): path.read_bytes() for path in self.tree.rglob("*") if path.is_file()}

    def apply(self, patch: bytes) -> None:
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=self.tree,
                       check=True, timeout=60)

    def fix(self) -> None:
        before, patch = self.contents(), self.home / "fix.patch"
        done = self.check("--fix", "-o", patch)
        self.assertEqual(done.returncode, FINDINGS, done.stderr)
        self.assertEqual(self.contents(), before)
        self.assertNotIn("not offered", done.stderr)
        self.assertTrue(patch.read_text().startswith("Subject: [PATCH] x86/mm: "), done.stderr)
        self.apply(patch.read_bytes())

    def test_findings_of_two_engines_in_two_files(self):
        self.write(FILE, WRONG + "void twice(pte_t *ptep)\n{\n" + WRONG_STORE
                   + WRONG_STORE.replace("ptep", "(ptep + 1)") + "}\n")
        self.write("drivers/unbuilt.h",
                   "pgprot_t raw(void)\n{\n\treturn __pgprot(__PAGE_KERNEL);\n}\n")
        self.assertEqual(len(self.report()["findings"]), 4)
        self.fix()
        self.assertEqual(self.report()["findings"], [])

    def test_flip_gets_global_back(self):
        self.write(FILE, FLIP)
        self.fix()
        self.assertIn("\tif (bits & _PAGE_PRESENT)\n\t\tbits |= _PAGE_GLOBAL & __default_kernel",
                      (self.tree / FILE).read_text())

    def test_proved_match_beside_the_finding_is_left_alone(self):
        proved = "    set_pte(ptep + 1, __pte(_KERNPG_TABLE & ~_PAGE_PRESENT));\n"
        self.write(FILE, WRONG.replace(WRONG_STORE, proved + WRONG_STORE))
        self.fix()
        self.assertIn(proved, (self.tree / FILE).read_text())

    def test_line_ends_are_kept(self):
        path = self.write(FILE, WRONG.replace("\n", "\r\n"))
        self.fix()
        self.assertEqual(path.read_bytes().count(b"\r\n"), WRONG.count("\n"))
        self.assertEqual(self.report()["findings"], [])

    def assert_withheld(self, reason: str) -> None:
        done = self.check("--fix")
        self.assertEqual((done.returncode, done.stdout), (FINDINGS, ""))
        self.assertIn(f"is not offered: {reason}", done.stderr)

    def test_remedy_that_brings_a_finding_is_withheld(self):
        self.write("mm/generic.c", FLIP)
        self.assert_withheld("it would bring a new arch-leak")

    def test_remedy_that_does_not_compile_is_withheld(self):
        self.write(FILE, WRONG.replace("void", "#undef _PAGE_GLOBAL\nvoid"))
        self.assert_withheld("the fixed code could not be checked")

    def test_json_holds_each_diff(self):
        self.write(FILE, WRONG)
        report = self.report("--fix")
        self.assertEqual(rules_of(report), ["nonpresent-global"])
        self.apply(report["findings"][0]["diff"].encode())
        self.assertEqual(self.report()["findings"], [])

    def test_clean_tree(self):
        done = self.check("--fix")
        self.assertEqual((done.returncode, done.stdout), (CLEAN, ""))
