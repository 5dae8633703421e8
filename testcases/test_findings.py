"""What a finding holds, how it is identified, and what happens at the analysis's limits."""

from harness import INCLUDE, WRONG, WRONG_STORE, Json, KernelTest

FILE = "drivers/unmap.c"


def verdicts(report: Json) -> list[str]:
    return [store["verdict"] for store in report["coverage"]["verdicts"] if store["file"] == FILE]


class Findings(KernelTest):
    def fingerprints(self, text: str) -> list[str]:
        self.write(FILE, text)
        return [finding["fingerprint"] for finding in self.report()["findings"]]

    def test_json_describes_the_finding(self):
        self.write(FILE, WRONG)
        report = self.report()
        [finding] = report["findings"]
        expected = {"rule": "nonpresent-global", "severity": "warning", "engine": "flow",
                    "file": FILE, "line": 4, "function": "unmap"}
        self.assertEqual(report["version"], 1)
        self.assertEqual({key: finding[key] for key in expected}, expected)
        self.assertIn("PGE", finding["when"])
        self.assertLessEqual({"P", "G"}, set(finding["before"].split()))
        self.assertEqual({"P", "G"} & set(finding["after"].split()), {"G"})
        self.assertEqual(finding["trace"][-1]["text"], "the entry is stored")
        self.assertIn(FILE, report["coverage"]["files"])
        self.assertEqual(report["coverage"]["stores"]["violated"], 1)

    def test_fingerprint_survives_a_moved_tree(self):
        [before] = self.fingerprints(WRONG)
        self.tree = self.tree.rename(self.home / "elsewhere")
        self.assertEqual(self.fingerprints(WRONG), [before])

    def test_fingerprint_survives_a_renamed_file(self):
        before = self.fingerprints(WRONG)
        (self.tree / FILE).rename(self.tree / "drivers/other.c")
        self.assertEqual([finding["fingerprint"] for finding in self.report()["findings"]], before)

    def test_fingerprint_survives_a_rewritten_line(self):
        rewritten = ("    pteval_t value = pte_val(*ptep);\n\n    value &= ~_PAGE_PRESENT;\n"
                     "    set_pte(ptep, __pte(value));\n")
        [before] = self.fingerprints(WRONG)
        self.assertEqual(self.fingerprints(WRONG.replace(WRONG_STORE, rewritten)), [before])

    def test_second_cause_at_a_reported_store_is_new(self):
        text = (INCLUDE + "void map(pte_t *p, bool ro)\n{\n    pgprot_t prot = PAGE_KERNEL_RO;\n"
                "    if (!ro)\n        prot = __pgprot(__PAGE_KERNEL);\n"
                "    set_pte(p, pfn_pte(1, prot));\n}\n")
        [before] = self.fingerprints(text)
        after = self.fingerprints(text.replace("PAGE_KERNEL_RO", "__pgprot(__PAGE_KERNEL_RO)"))
        self.assertEqual(len(after), 2)
        self.assertEqual(after[1], before)

    def test_long_trace_of_calls_says_that_it_is_cut(self):
        steps = "    flags = keep(flags);\n    saved = flags;\n    flags = saved;\n" * 1500
        self.write(FILE, INCLUDE + "static pgprot_t saved;\n"
                   "static pgprot_t keep(pgprot_t flags) { return flags; }\n"
                   "void map(pte_t *p)\n{\n    pgprot_t flags = __pgprot(__PAGE_KERNEL);\n"
                   f"{steps}    set_pte(p, pfn_pte(1, flags));\n}}\n")
        [finding] = self.report()["findings"]
        self.assertLessEqual(len(finding["trace"]), 1000)
        self.assertRegex("\n".join(step["text"] for step in finding["trace"]), r"\d+ .*steps")

    def chain(self, depth: int, calls: str) -> Json:
        """A wrong protection that lies `depth` calls below its store."""
        text = INCLUDE + "static pteval_t f0(pteval_t v) { return v | _PAGE_GLOBAL; }\n"
        for i in range(depth):
            text += f"static pteval_t f{i + 1}(pteval_t v) {{ return {calls.format(i)}; }}\n"
        self.write(FILE, text + "void map(pte_t *p)\n{\n"
                   f"    set_pte(p, pfn_pte(1, __pgprot(f{depth}(_KERNPG_TABLE))));\n}}\n")
        return self.report()

    def test_calls_within_the_budget_are_followed(self):
        self.assertEqual(verdicts(self.chain(10, "f{0}(v)")), ["violated"])

    def test_too_deep_a_chain_is_unknown(self):
        report = self.chain(200, "f{0}(v)")
        self.assertEqual((verdicts(report), report["findings"]), (["unknown"], []))
        self.assertRegex(self.check("--list-unknown").stdout, r"unknown store in map\(\): it dep")

    def test_too_many_calls_are_unknown(self):
        self.assertEqual(verdicts(self.chain(30, "f{0}(f{0}(v))")), ["unknown"])

    def test_macro_before_the_includes_changes_the_headers_for_that_file_alone(self):
        self.edit("include/linux/mm.h", "struct mm_struct {",
                  "#ifdef RAW\n#define DEVICE __pgprot(__PAGE_KERNEL)\n"
                  "#else\n#define DEVICE PAGE_KERNEL\n#endif\nstruct mm_struct {")
        for name in ("a", "b", "c", "d", "raw"):
            self.write(f"drivers/{name}.c", "#define RAW\n" * (name == "raw") + INCLUDE +
                       f"void {name}(pte_t *p) {{ set_pte(p, pfn_pte(1, DEVICE)); }}\n")
        [finding] = self.report()["findings"]
        self.assertEqual([place["function"] for place in finding["places"]], ["raw"])
