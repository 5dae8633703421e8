"""No text from outside the tree, its build and the compiler's headers reaches any output."""

from harness import BAD_INPUT, CLEAN, INCLUDE, INCOMPLETE, WRONG
from series_harness import UNMAP, SeriesTest

# Each engine would quote a name of it, and the HTML report would show the file.
SECRET = """\
#define TAKE(p) set_pte(p, __pte(pte_val(*p) & ~_PAGE_PRESENT)) /* hidden_word */
struct box { unsigned int hidden_word; };
#error hidden_word
int hidden_word hidden_word;
"""
USES = "void put(struct box *b, pte_t *p)\n{\n    b->low = pte_val(*p);\n    TAKE(p);\n}\n"


class OutsideFiles(SeriesTest):
    def setUp(self):
        super().setUp()
        self.secret = self.save(SECRET, "secret.h")
        (self.tree / ".git/secret.h").write_text(SECRET)

    def assert_hidden(self, text, status=INCOMPLETE):
        self.change(UNMAP, INCLUDE + text + "\n" + USES)
        for form in "json", "html":
            done = self.run_series("main..topic", "--format", form, "--engines", "flow,sparse")
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertNotIn("hidden_word", done.stdout + done.stderr)

    def test_every_way_to_name_a_file(self):
        self.start()
        up = "../" * 40
        for text in [f'#include "{self.secret}"', f"#include <{self.secret}>",
                     '#include "../../../../secret.h"', "#include <../../secret.h>",
                     f'#include "{up}{self.secret}"', f"#include <{up}{self.secret}>",
                     '#include "../../../.git/secret.h"', f'#include_next "{self.secret}"',
                     f'#define NAME "{self.secret}"\n#include NAME',
                     f'#/**/inc\\\nlude/**/"{self.secret}"',
                     f'#ifdef __CHECKER__\n#argv_include "{self.secret}"\n#endif',
                     f'#ifdef __CHECKER__\n#add_include "{self.home}"\n'
                     '#include <secret.h>\n#endif']:
            with self.subTest(text):
                self.git("reset", "-q", "--hard", "main")
                self.assert_hidden(text)

    def test_bytes_cannot_be_embedded(self):
        self.start()
        self.change(UNMAP, WRONG + f'char text[] = {{\n#embed "{self.secret}"\n}};\n')
        done = self.run_series()
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertIn("file not found", done.stderr)

    def test_link_that_the_series_adds(self):
        self.start()
        (self.tree / "include/out").symlink_to(self.home)
        self.assert_hidden("#include <out/secret.h>", BAD_INPUT)
        self.git("checkout", "-q", "main")
        done = self.run_series()
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertNotIn("hidden_word", done.stdout + done.stderr)

    def test_folders_of_the_build_and_the_compiler_are_read(self):
        self.save("#define ANSWER 42\n", "vendor/answer.h")
        self.flags = [*self.flags[1:], f"-I{self.home}/vendor"]
        self.write("lib/a.c", "#include <stdarg.h>\n#include <answer.h>\n" + INCLUDE +
                   "int f(pte_t *p, va_list v) { return ANSWER; }\n")
        self.assertEqual(self.check().returncode, CLEAN)
