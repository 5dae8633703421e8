"""pteflow kbuild, called as kbuild calls it."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (BAD_INPUT, CLEAN, FINDINGS, INCLUDE, INCOMPLETE, WRONG, KernelTest, Process,
                     pteflow)

FILE = "drivers/unmap.c"


class Kbuild(KernelTest):
    def setUp(self):
        super().setUp()
        self.write(FILE, WRONG)
        self.options = self.build_options()

    def kbuild(self, source: str | Path, *options: str) -> Process:
        done = pteflow("kbuild", *self.options, *options, "-D__linux__", "-Wbitwise", "--arch=x86",
                       "-m64", "-Wp,-MMD,.file.o.d", *self.flags, source, cwd=self.tree,
                       env={**os.environ, "srctree": ".", "SRCARCH": "x86"})
        self.assertEqual(done.stdout, "")
        return done

    def assert_silent(self, source: str) -> None:
        done = self.kbuild(source)
        self.assertEqual((done.returncode, done.stderr), (CLEAN, ""))

    def test_finding_stops_the_build_only_on_request(self):
        done = self.kbuild(FILE)
        self.assertEqual(done.returncode, CLEAN)
        self.assertRegex(done.stderr, rf"\A{FILE}:4:\d+: warning: .*\[nonpresent-global\]")
        self.assertNotIn("pteflow:", done.stderr)
        self.assertEqual(self.kbuild(FILE, "--fail-on", "warning").returncode, FINDINGS)
        self.assertEqual(self.kbuild(FILE, "--fail-on", "error").returncode, CLEAN)

    def test_flags_that_make_hands_over(self):
        self.write(FILE, f"#ifdef VENDOR\n{WRONG}#endif\n")
        self.options += ["--engines", "flow"]
        self.assert_silent(FILE)
        self.flags.append("-DVENDOR")
        self.assertIn("[nonpresent-global]", self.kbuild(FILE).stderr)

    def test_trial_of_the_checker(self):
        trial = self.home / "tmp.x1y2"
        trial.write_text("static inline int u(void) { return 0; }\n")
        done = pteflow("kbuild", "-D__linux__", "--arch=x86", trial)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (CLEAN, "", ""))

    def test_clean_file(self):
        self.assert_silent("arch/x86/mm/set_memory.c")

    def test_unrelated_file_does_not_even_open_the_cache(self):
        self.write("lib/sum.c", INCLUDE + "int sum(int a, int b) { return a + b; }\n")
        self.assert_silent("lib/sum.c")
        self.assertFalse(self.cache.exists())

    def test_store_in_another_file(self):
        self.write("drivers/map.c", INCLUDE + "void map(pte_t *ptep, pgprot_t prot)\n"
                   "{\n    set_pte(ptep, pfn_pte(1, prot));\n}\n")
        self.write("drivers/user.c", INCLUDE + "void map(pte_t *, pgprot_t);\n"
                   "void use(pte_t *ptep) { map(ptep, __pgprot(0x163)); }\n")
        self.options = self.build_options()
        self.assertIn("[unfiltered-global]", self.kbuild("drivers/user.c").stderr)
        self.assert_silent("drivers/map.c")

    def test_finding_in_a_header_goes_with_its_includer(self):
        self.write("arch/x86/include/asm/guard.h", WRONG.replace("void unmap", "static void guard"))
        self.write("drivers/plain.c", "#include <asm/guard.h>\nvoid f(void *p) { guard(p); }\n")
        self.options = self.build_options()
        self.assertRegex(self.kbuild("drivers/plain.c").stderr,
                         r"\Aarch/x86/include/asm/guard.h:4:")

    def test_external_module(self):
        module = self.home / "module.c"
        module.write_text(WRONG.replace("unmap", "outside"))
        self.assertRegex(self.kbuild(module).stderr, r"\A\S*module.c:4:.*\[nonpresent-global\]")

    def test_in_parallel_on_a_cold_cache(self):
        with ThreadPoolExecutor(6) as pool:
            reports = {done.stderr for done in pool.map(self.kbuild, [FILE] * 6)}
        self.assertEqual(reports, {self.kbuild(FILE).stderr})

    def test_file_that_cannot_be_analysed(self):
        self.write(FILE, WRONG.replace("set_pte(", "set_pte(( "))
        done = self.kbuild(FILE)
        self.assertEqual(done.returncode, CLEAN)
        self.assertRegex(done.stderr, f"{FILE}:.* error: ")
        self.assertEqual(self.kbuild(FILE, "--fail-on", "error").returncode, INCOMPLETE)

    def test_bad_usage(self):
        for done, cause in ((pteflow("kbuild"), "make C=1"),
                            (self.kbuild(FILE, "--frob"), "--frob"),
                            (self.kbuild(FILE, "--format", "json"), "--format"),
                            (self.kbuild("absent.c"), "absent.c")):
            self.assertEqual(done.returncode, BAD_INPUT)
            self.assertIn(cause, done.stderr)
