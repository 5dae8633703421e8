"""What a user's own rule can ask about: helpers, frames, conversions and contracts."""

from pathlib import Path

from harness import ALL_FLAGS, INCLUDE, INCOMPLETE, CommandTest, Json

FILE = "drivers/own.c"
RULE = """\
model: x86
helpers:
  - {name: tuning, functions: tune, reason: A test.}
---
rule: own
severity: note
summary: A rule of the user's.
fix: none
checks:
  - message: it happens
"""
CHECK_LINE = RULE.count("\n")
TUNE = """\
static inline pte_t tune(pte_t entry, bool slow)
{
    return slow ? __pte(pte_val(entry) | _PAGE_PCD) : entry;
}
"""


class OwnRule(CommandTest):
    def rule(self, **keys: str) -> Path:
        return self.rule_folder(RULE + "".join(f"    {key}: {value}\n"
                                               for key, value in keys.items()))

    def functions(self, **bodies: str) -> None:
        self.write(FILE, INCLUDE + TUNE + "".join(
            f"void {name}(pte_t *p, unsigned long pfn)\n{{\n    {body}\n}}\n"
            for name, body in bodies.items()))

    def findings(self, **keys: str) -> list[Json]:
        return [finding for finding in self.report("--rules", self.rule(**keys))["findings"]
                if finding["rule"] == "own"]


class Stores(OwnRule):
    def assert_holds(self, when: str, *functions: str) -> None:
        """The condition can hold at the stores of these functions, and provably at no other."""
        stores = self.report("--rules", self.rule(when=when))["coverage"]["verdicts"]
        verdicts = {store["function"]: store["rules"].get("own", {}).get("verdict", "proved")
                    for store in stores if store["file"] == FILE}
        self.assertEqual({name: verdict for name, verdict in verdicts.items()
                          if verdict != "proved"}, dict.fromkeys(functions, "violated"))
        self.assertEqual(len(verdicts), (self.tree / FILE).read_text().count("set_pte("))

    def test_via_and_changed_by(self):
        new = "pfn_pte(pfn, PAGE_KERNEL)"
        self.functions(changed=f"set_pte(p, tune({new}, true));",
                       passed=f"set_pte(p, tune({new}, false));",
                       had_it=f"set_pte(p, tune(__pte(pte_val({new}) | _PAGE_PCD), true));",
                       beside=f"pte_t entry = {new}; tune(entry, true); set_pte(p, entry);",
                       by_hand=f"set_pte(p, __pte(pte_val({new}) | _PAGE_PCD));")
        self.assert_holds("via.tuning", "changed", "passed", "had_it")
        self.assert_holds("changed_by.tuning", "changed")

    def test_via_goes_with_the_branch(self):
        self.functions(either="pte_t entry = pfn_pte(pfn, PAGE_KERNEL); "
                              "set_pte(p, pfn & 1 ? tune(entry, true) : entry);")
        self.assert_holds("via.tuning && !new.PCD")
        self.assert_holds("new.PRESENT && !via.tuning", "either")

    def test_plain_frame(self):
        self.flags += ALL_FLAGS
        self.functions(mapped="set_pte(p, pfn_pte(pfn, PAGE_KERNEL));",
                       inverted="set_pte(p, pfn_pte(pfn, PAGE_NONE));",
                       empty="set_pte(p, __pte(0));",
                       copied="if (pte_val(p[1]) & _PAGE_PRESENT) set_pte(p, p[1]);",
                       copied_absent="if (!(pte_val(p[1]) & _PAGE_PRESENT)) set_pte(p, p[1]);")
        self.assert_holds("plain_frame", "mapped", "copied")

    def test_truncated(self):
        store = "flags = pgprot_val(PAGE_KERNEL_RO); set_pte(p, pfn_pte(pfn, __pgprot(flags)));"
        self.functions(narrow="u32 " + store, wide="u64 " + store,
                       low="u32 " + store.replace("_RO)", "_RO) & 0xfff"))
        self.assert_holds("truncated", "narrow")

    def test_unknown_helper(self):
        for when in ("via.absent", "changed_by.absent"):
            with self.subTest(when):
                done = self.check("--rules", self.rule(when=when))
                self.assert_refused(done, f"own.yaml:{CHECK_LINE + 1}:")
                self.assertIn("absent", done.stderr)


class Conversions(OwnRule):
    def test_kinds_and_lost_flags(self):
        self.functions(narrowing="u32 flags = pte_val(*p); set_pte(p, __pte(flags));",
                       byte="u8 flags = pte_val(*p); set_pte(p, __pte(flags));",
                       complement="u32 clear = 16; set_pte(p, __pte(pte_val(*p) & ~clear));",
                       truth="bool all = pfn; all &= pte_val(*p) & _PAGE_RW;")
        for when, functions in (("by.narrowing", ["narrowing", "byte"]),
                                ("by.complement", ["complement"]), ("by.bool", ["truth"]),
                                ("lost.NX", ["narrowing", "byte", "complement"]),
                                ("lost.GLOBAL", ["byte"]), ("PCID && !PGE", [])):
            with self.subTest(when):
                found = self.findings(at="conversion", when=when)
                self.assertEqual([finding["function"] for finding in found], functions)

    def test_names_in_the_wrong_place(self):
        for at, when in (("store", "by.bool"), ("store", "lost.NX"), ("conversion", "new.NX"),
                         ("conversion", "truncated"), ("conversion", "by.accident"),
                         ("contract", "via.tuning")):
            with self.subTest(at=at, when=when):
                more = {"about": "tune", "code": "x"} if at == "contract" else {}
                done = self.check("--rules", self.rule(when=when, at=at, **more))
                self.assert_refused(done, f"own.yaml:{CHECK_LINE + 1}:")
                self.assertIn(when.split(".")[-1], done.stderr)


class Contracts(OwnRule):
    def setUp(self):
        super().setUp()
        self.write("include/linux/mm.h", (self.tree / "include/linux/mm.h").read_text() + TUNE)

    @staticmethod
    def contract(wrong_bits: str) -> dict[str, str]:
        return {"at": "contract", "about": "tune",
                "code": f"u64 LEAF(pte_t e, bool slow) {{ return {wrong_bits}; }}"}

    def test_kept_and_broken(self):
        contract = self.contract("(pte_val(tune(e, slow)) ^ pte_val(e)) & ~_PAGE_PCD")
        self.assertEqual(self.findings(**contract), [])
        self.edit("include/linux/mm.h", "| _PAGE_PCD", "| _PAGE_PCD | _PAGE_PWT")
        [finding] = self.findings(**contract)
        self.assertEqual((finding["file"], finding["function"], finding["trace"][-1]["text"]),
                         ("include/linux/mm.h", "tune", "the result is wrong in _PAGE_PWT"))

    def test_condition_chooses_the_machines(self):
        contract = self.contract("pte_val(tune(pfn_pte(0, PAGE_KERNEL), slow)) & _PAGE_GLOBAL")
        self.assertEqual(self.findings(when="PTI", **contract), [])
        [finding] = self.findings(**contract)
        self.assertIn("no PTI", finding["when"])

    def limits(self, wrong_bits: str) -> list[str]:
        report = self.report("--rules", self.rule(**self.contract(wrong_bits)))
        self.assertEqual(report["findings"], [])
        return [limit["text"] for limit in report["coverage"]["limits"] if "own" in limit["text"]]

    def test_helper_that_the_tree_lacks_turns_it_off(self):
        self.assertEqual(self.limits("detune(e)"), ["this build has no detune, so own is off"])

    def test_helper_without_a_body_leaves_it_undecided(self):
        self.edit("include/linux/mm.h", TUNE, "pte_t tune(pte_t entry, bool slow);\n")
        self.assertEqual(self.limits("pte_val(tune(e, slow)) ^ pte_val(e)"),
                         ["own is undecided for tune"])

    def test_code_that_does_not_compile_is_incomplete(self):
        for code, cause in (("u64 LEAF(void) { return 1 +; }", "expected expression"),
                            ("u64 leaf(void) { return 1; }", "it defines no LEAF")):
            with self.subTest(code):
                done = self.check("--rules", self.rule(at="contract", about="tune", code=code))
                self.assert_ends(done, INCOMPLETE, f"own.yaml:{CHECK_LINE}:1: error: the code of a "
                                                   f"contract does not compile: {cause}")

    def test_keys_go_together(self):
        for missing in ("at", "about", "code"):
            with self.subTest(missing):
                keys = self.contract("0")
                del keys[missing]
                self.assert_refused(self.check("--rules", self.rule(**keys)),
                                    "'at: contract', 'code' and 'about' go together")
        self.assert_refused(self.check("--rules", self.rule()), "a check needs the key 'when'")
