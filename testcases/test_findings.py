"""What a finding holds, how it is identified, and what happens at the analysis's limits."""

from harness import INCLUDE, WRONG, WRONG_STORE, Json, KernelTest, rules_of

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

    def test_fingerprint_survives_moved_lines(self):
        [before] = self.fingerprints(WRONG)
        self.assertEqual(self.fingerprints("\n" * 20 + WRONG.replace("{\n", "{\n\n\t")), [before])

    def test_fingerprint_survives_a_moved_tree(self):
        [before] = self.fingerprints(WRONG)
        self.tree = self.tree.rename(self.home / "elsewhere")
        self.assertEqual(self.fingerprints(WRONG), [before])

    def test_copied_line_is_exactly_one_new_fingerprint(self):
        step = WRONG_STORE + "    ptep++;\n"
        [before] = self.fingerprints(WRONG.replace(WRONG_STORE, step))
        after = self.fingerprints(WRONG.replace(WRONG_STORE, step * 2))
        self.assertEqual(len(after), 2)
        self.assertEqual(after.count(before), 1)

    def test_long_trace_is_cut_and_keeps_both_ends(self):
        count = 12000
        steps = "".join(f"    pteval_t v{i + 1} = v{i};\n" for i in range(count))
        self.write(FILE, INCLUDE + "void map(pte_t *p)\n{\n    pteval_t v0 = __PAGE_KERNEL;\n"
                   f"{steps}    set_pte(p, pfn_pte(1, __pgprot(v{count})));\n}}\n")
        [finding] = self.report()["findings"]
        self.assertLessEqual(len(finding["trace"]), 1000)
        self.assertEqual([finding["trace"][end]["line"] for end in (0, -1)], [4, count + 5])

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

    def test_code_of_an_option_is_checked_only_when_it_is_on(self):
        self.write(FILE, WRONG.replace("{\n", "{\n    if (IS_ENABLED(CONFIG_UNMAP))\n"))
        self.assertEqual(rules_of(self.report()), [])
        self.flags.append("-DCONFIG_UNMAP=1")
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])

    def test_macro_before_the_includes_changes_the_headers_for_that_file_alone(self):
        self.edit("include/linux/mm.h", "struct mm_struct {",
                  "#ifdef RAW\n#define DEVICE __pgprot(__PAGE_KERNEL)\n"
                  "#else\n#define DEVICE PAGE_KERNEL\n#endif\nstruct mm_struct {")
        for name in ("a", "b", "c", "d", "raw"):
            self.write(f"drivers/{name}.c", "#define RAW\n" * (name == "raw") + INCLUDE +
                       f"void {name}(pte_t *p) {{ set_pte(p, pfn_pte(1, DEVICE)); }}\n")
        [finding] = self.report()["findings"]
        self.assertEqual([place["function"] for place in finding["places"]], ["raw"])
