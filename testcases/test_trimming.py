"""Leaving out the functions of headers that a file does not use must not lose one that it does."""

import json

from harness import INCLUDE, INCOMPLETE, WRONG_STORE, KernelTest, pteflow, rules_of

HEADER = "drivers/helpers.h"
UNUSED = "static inline int unused(void)\n{\n    return 1;\n}\nint unused_too(void);\n"


def wrong(name: str) -> str:
    return f"static inline void {name}(pte_t *ptep)\n{{\n{WRONG_STORE}}}\n"


class Trimming(KernelTest):
    def use(self, header: str, statement: str, before: str = "") -> None:
        self.write(HEADER, UNUSED + header)
        self.write("drivers/user.c", f'{INCLUDE}{before}#include "helpers.h"\n'
                   f"void user(pte_t *ptep)\n{{\n{statement}\n}}\n")

    def assert_found(self) -> None:
        lines = (self.tree / HEADER).read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "set_pte(" in text)
        self.assertEqual([(finding["rule"], finding["file"], finding["line"])
                          for finding in self.report()["findings"]],
                         [("nonpresent-global", HEADER, line)])

    def test_an_error_counts_only_in_a_function_that_is_used(self):
        broken = "static inline int broken(void)\n{\n    return nowhere;\n}\n"
        self.use(broken, "")
        self.assertEqual(rules_of(self.report()), [])
        self.use(broken, "broken();")
        done = self.check()
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertIn("nowhere", done.stderr)

    def test_through_functions_and_macros(self):
        self.use(wrong("inner") + "#define middle(p) inner(p)\n"
                 "static inline void outer(pte_t *p) { middle(p); }\n", "outer(ptep);")
        self.assert_found()

    def test_pasted_names(self):
        for paste, argument in (("drop_##how##_entry", "one"), ("how##_entry", "drop_one")):
            with self.subTest(paste):
                self.use(wrong("drop_one_entry") + f"#define drop(how, p) {paste}(p)\n",
                         f"drop({argument}, ptep);")
                self.assert_found()

    def test_declared_ahead_in_a_precompiled_header_whose_macro_calls_it(self):
        self.edit("include/linux/mm.h", "struct mm_struct {",
                  "static inline void hook(pte_t *);\n#define run_hook(p) hook(p)\n"
                  "struct mm_struct {")
        self.use(wrong("hook"), "run_hook(ptep);")
        self.assert_found()

    def test_name_that_a_macro_changes(self):
        self.use("#define written used\n" + wrong("written"), "used(ptep);",
                 "static inline void used(pte_t *);\n")
        self.assert_found()

    def test_header_that_is_part_of_a_body(self):
        self.write("drivers/tail.h", "return drop(ptep);\n")
        self.use(wrong("drop"), '#include "tail.h"')
        self.assert_found()

    def test_header_that_a_macro_names(self):
        self.write("drivers/more.h", "static inline void more(pte_t *p) { drop(p); }\n")
        self.write("drivers/choose.h", '#define WHICH "more.h"\n#include WHICH\n')
        self.use(wrong("drop") + '#include "choose.h"\n', "more(ptep);")
        self.assert_found()

    def test_braces_that_mislead(self):
        self.use("#ifdef CONFIG_X86_64\nstatic inline int arms(int a) {\n#else\n"
                 "static inline int arms(void) {\n#endif\n    return 0;\n}\n"
                 "static inline int flush_left(int a)\n{\nif (a) {\na++;\n}\nreturn a;\n}\n"
                 + wrong("drop"), "drop(ptep);")
        self.assert_found()

    def test_lines_stay_as_an_editor_saved_them(self):
        for ending in ("\r\n", "\r"):
            with self.subTest(ending):
                self.use(wrong("drop"), "drop(ptep);")
                self.write(HEADER, "\ufeff" + (UNUSED + wrong("drop")).replace("\n", ending))
                self.assert_found()

    def test_header_as_a_patch_leaves_it(self):
        self.use("static inline void drop(pte_t *ptep)\n{\n}\n", "drop(ptep);")
        patch = self.home / "change.diff"
        patch.write_text(f"--- a/{HEADER}\n+++ b/{HEADER}\n@@ -7,2 +7,3 @@\n {{\n"
                         f"+{WRONG_STORE} }}\n")
        done = pteflow("series", self.tree, patch, *self.build_options(), "--format", "json")
        self.assertEqual(rules_of(json.loads(done.stdout)), ["nonpresent-global"])
