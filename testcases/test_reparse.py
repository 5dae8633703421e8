"""Which edits to a precompiled header have its includers parsed again."""

import json

from harness import INCLUDE, PTEFLOW, KernelTest, pteflow, rules_of

HEADER, USER = "include/linux/mm.h", "drivers/user.c"
DEFINITIONS = """\
#define DROPPED _PAGE_ACCESSED \\

#define NAME "a b"
struct saved { struct { pteval_t flags; } inner; };
static inline pteval_t soften(pteval_t flags)
{
    return flags & ~_PAGE_DIRTY;
}
static inline void save(struct saved *to, pteval_t flags) { to->inner.flags = flags; }
"""


class Reparse(KernelTest):
    def setUp(self):
        super().setUp()
        self.requests = self.home / "requests"
        self.program = self.copy_program(f"tee -a {self.requests} | {PTEFLOW}-parse")
        self.edit(HEADER, "struct mm_struct {", DEFINITIONS + "struct mm_struct {")
        self.write(USER, INCLUDE + "void user(pte_t *p)\n{\n"
                   "    set_pte(p, __pte(soften(pte_val(*p)) & ~(DROPPED)));\n}\n"
                   "void restore(pte_t *p)\n{\n    struct saved saved;\n"
                   "    save(&saved, _PAGE_BASE);\n    set_pte(p, __pte(saved.inner.flags));\n}\n")
        self.assertEqual(self.after("DROPPED", "DROPPED"), (True, []))

    def findings(self, *options):
        return json.loads(pteflow("check", self.tree, *options, "--engines=flow", "--format=json",
                                  program=self.program).stdout)

    def after(self, old: str, new: str) -> tuple[bool, list[str]]:
        """Whether the includer was parsed, and the rules that it breaks."""
        self.edit(HEADER, old, new)
        self.requests.write_text("")
        cached = self.findings(*self.build_options())
        parsed = USER in self.requests.read_text()
        self.assertEqual(cached, self.findings("--compile-commands", self.database, "--no-cache"))
        return parsed, rules_of(cached)

    def test_comments_and_spacing(self):
        self.assertEqual(self.after("struct saved {", "/*\n */\n\nstruct  saved {"), (False, []))

    def test_body_of_an_inline_function(self):
        self.assertEqual(self.after("~_PAGE_DIRTY", "~_PAGE_PRESENT"),
                         (False, ["nonpresent-global"]))

    def test_macro(self):
        self.assertEqual(self.after("DROPPED _PAGE_ACCESSED", "DROPPED _PAGE_PRESENT"),
                         (True, ["nonpresent-global"]))

    def test_what_only_looks_like_spacing_or_a_body(self):
        for old, new in (('"a b"', '"a  b"'), ("\\\n\n#define NAME", "\\\n \\\n\n#define NAME"),
                         ("soften(pteval_t", "soften(u64"),
                         ("    return flags", "    extern int outside;\n    return flags")):
            with self.subTest(new):
                self.assertEqual(self.after(old, new), (True, []))
