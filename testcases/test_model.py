"""The model bends to the tree, or says that it broke."""

import json
import shutil

from harness import (ALL_FLAGS, BAD_INPUT, CLEAN, HERE, INCLUDE, INCOMPLETE, WRONG, CommandTest,
                     pteflow, rules_of)
from renames import assert_renames_are_noticed, files_with, words_of_model
from test_arches import FILE, ArchTest

ENTRY_AREA, PGTABLE = "arch/x86/mm/entry_area.c", "arch/x86/include/asm/pgtable.h"
FEATURES = "arch/x86/include/asm/cpufeature.h"
WRITABLE_CODE = "(pte_t *p) { set_pte(p, pfn_pte(1, __pgprot(_PAGE_PRESENT | _PAGE_RW))); }\n"
ASM_TEST = """static inline bool %s(u16 bit)
{
    asm goto("" : : "i"(bit) : : no);
    return true;
no:
    return false;
}
#define cpu_feature_enabled(bit) %s(bit)
"""


def rename_all(test, arch):
    files = files_with(test.tree, ["."], words_of_model(arch))
    test.assertGreater(len(files), 20)
    assert_renames_are_noticed(test, files, lambda: test.check("--format", "json"))


class Renames(CommandTest):
    def test_x86(self):
        self.flags += ALL_FLAGS
        (self.tree / "drivers").mkdir()
        for case in "nonpresent-global", "unfiltered-global", "private-global", "write-exec":
            shutil.copy(HERE / f"cases/{case}.c", self.tree / "drivers")
        rename_all(self, "x86")


class Arm64Renames(ArchTest):
    arch = "arm64"

    def test_all(self):
        self.write(FILE, INCLUDE + "void f(struct mm_struct *mm, pte_t *p)\n"
                   "{ set_pte_at(mm, p, pfn_pte(1, PAGE_KERNEL)); }\n")
        rename_all(self, self.arch)


class RiscvRenames(Arm64Renames):
    arch = "riscv"


class Binding(CommandTest):
    def parts(self, kind, status=CLEAN):
        done = pteflow("model", self.tree, *self.build_options(), "--format", "json")
        self.assertEqual(done.returncode, status, done.stderr)
        return {part["name"]: part for part in json.loads(done.stdout)["parts"]
                if part["kind"] == kind}

    def assert_broken(self, message):
        done = self.check("--format", "json")
        self.assert_ends(done, INCOMPLETE, message)
        return json.loads(done.stdout)

    def test_what_is_bound_absent_and_excused(self):
        names, contexts = self.parts("name"), self.parts("context")
        self.assertEqual((names["cea_set_pte"]["state"], names["init_espfix_ap"]["state"]),
                         ("bound", "absent"))
        self.assertEqual([(store["file"], store["text"])
                          for store in contexts["entry_area"]["excused"]],
                         [(ENTRY_AREA, "unfiltered-global")])
        self.assertEqual(self.parts("flag")["GLOBAL"]["detail"], "0x100")
        self.assertEqual({name: self.parts("fact")[name]["detail"] for name in ("PTI", "XENPV")},
                         {"PTI": "on some machines", "XENPV": "never"})
        text = pteflow("model", self.tree, *self.build_options()).stdout
        self.assertRegex(text, rf"\n +{ENTRY_AREA}:8:5: excused from unfiltered-global\n")

    def test_exception_that_is_gone_withholds_only_what_it_may_excuse(self):
        self.edit(ENTRY_AREA, "cea_set_pte", "cea_map")
        self.write("drivers/a.c", WRONG)
        report = self.assert_broken("the tree has no cea_set_pte()")
        self.assertEqual(rules_of(report), ["nonpresent-global"])
        self.assertEqual([store["verdict"] for store in report["coverage"]["verdicts"]
                          if store["file"] == ENTRY_AREA], ["unknown"])
        self.assertEqual(self.parts("name", INCOMPLETE)["cea_set_pte"]["state"], "broken")

    def test_function_that_became_a_macro(self):
        self.edit(ENTRY_AREA, "void cea_set_pte", "#define cea_set_pte cea_map\nvoid cea_map")
        self.assertEqual(self.assert_broken("no cea_set_pte()")["findings"], [])

    def test_work_that_moves_into_a_helper(self):
        wrapper = "void cea_set_pte(unsigned long a) { cea_map(a, 1, false); }\n"
        text = (self.tree / ENTRY_AREA).read_text().replace("guard ?", "false ?") + wrapper
        self.write(ENTRY_AREA, text.replace("void cea_set_pte", "static void cea_map", 1))
        self.assertEqual(self.report()["findings"], [])
        self.write(ENTRY_AREA, text.replace("void cea_set_pte", "void cea_map", 1))
        self.assertEqual(self.assert_broken("entry_area reaches no store")["findings"], [])

    def test_other_spelling(self):
        self.write("arch/x86/mm/pti.c", (self.tree / "arch/x86/mm/pti.c").read_text().replace(
            "pti_clone_pgtable", "pti_clone_pmds"))
        self.assertEqual(self.report()["findings"], [])

    def test_feature_test_that_cannot_be_read(self):
        usual = "#define cpu_feature_enabled(bit) boot_cpu_has(bit)\n"
        known, unknown = (ASM_TEST % (name, name) for name in ("__static_cpu_has", "cpu_jump"))
        self.edit(FEATURES, usual, known)
        self.assertEqual(self.report()["findings"], [])
        self.edit(FEATURES, known, unknown)
        report = self.assert_broken("does not tell the fact PTI: it depends on a computed jump, "
                                    "cpu_jump")
        self.assertEqual((report["findings"], report["coverage"]["stores"]["proved"]), ([], 0))

    def test_drivers_function_with_the_name_of_an_exception(self):
        for name in "init_map", "__startup_64", "set_memory_x", "map_tboot_pages":
            with self.subTest(name):
                self.write("drivers/a.c", f"{INCLUDE}static void {name}{WRITABLE_CODE}"
                           f"void use(pte_t *p) {{ {name}(p); }}\n")
                self.assertEqual(rules_of(self.report()), ["write-exec"])

    def test_drivers_function_or_variable_with_the_name_of_a_leaf(self):
        self.write("drivers/a.c", INCLUDE + "static void *rip_rel_ptr(pte_t *p)\n"
                   "{ static unsigned long cc_mask = _PAGE_GLOBAL; *p = __pte(cc_mask); return p; }"
                   "\nvoid use(pte_t *p) { rip_rel_ptr(p); }\n")
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])

    def test_mistake_inside_an_accessor(self):
        self.edit(PGTABLE, "pte_t entry)\n{\n    WRITE_ONCE(*ptep, entry);",
                  "pte_t entry)\n{\n    WRITE_ONCE(*ptep, __pte(pte_val(entry) | _PAGE_GLOBAL));")
        self.assertIn("nonpresent-global", rules_of(self.report()))

    def test_mistake_around_a_paravirt_call(self):
        self.write("arch/x86/include/asm/paravirt_types.h", """#pragma once
            typedef struct { pteval_t pud; } pud_t, p4d_t;
            pud_t native_make_pud(pteval_t), native_make_p4d(pteval_t);
            pgd_t native_make_pgd(pteval_t);
            #define PVOP_VCALL2(array, op, a, b) asm("" : : "r"(a), "r"(b))
            """)
        source = (INCLUDE + "#include <asm/paravirt_types.h>\n"
                  "static inline void native_set_pte(pte_t *p, pte_t entry) { *p = entry; }\n"
                  "void put(pte_t *p) { PVOP_VCALL2(pv_ops, mmu.set_pte, p, FLAGS); }\n")
        for flags, rules in ("_PAGE_GLOBAL", ["nonpresent-global"]), ("0UL", []):
            self.write("drivers/a.c", source.replace("FLAGS", flags))
            self.assertEqual(rules_of(self.report()), rules)

    def test_names_of_a_user(self):
        rules = "model: x86\nnames:\n  - {functions: acme_map, with: %s}\n"
        self.assertEqual(self.check("--rules", self.rule_folder(rules % "acme")).returncode, CLEAN)
        self.assert_ends(self.check("--rules", self.rule_folder(rules % "pti_init")), INCOMPLETE,
                         "no acme_map(), though it has pti_init (own.yaml:3)")
        self.assert_ends(self.check("--rules", self.rule_folder("model: x86\nnames: {words: a b}")),
                         BAD_INPUT, "own.yaml:2: 'a b' is no name")

    def test_released_names_stay(self):
        for arch in "x86", "arm64", "riscv":
            self.assert_ends(pteflow("explain", "--arch", arch, "--rules", HERE / "stored/rules",
                                     "released-names"), CLEAN, "")
