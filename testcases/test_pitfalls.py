"""Ways in which other checkers have failed their users."""

import json

from harness import INCLUDE, INCOMPLETE, WRONG_STORE, rules_of
from reporting import FILE, IGNORE, ReportingTest, function, names


class Pitfalls(ReportingTest):
    def fingerprints(self) -> set[str]:
        return {finding["fingerprint"] for finding in self.report()["findings"]}

    def test_flags_that_only_gcc_knows(self):
        self.source(function("unmap"))
        [plain] = self.report()["findings"]
        self.flags += ["-fconserve-stack", "-fno-allow-store-data-races", "-Werror", "-fmade-up"]
        self.assertEqual(self.report()["findings"], [plain])

    def test_named_address_space_parses_and_a_real_error_is_listed(self):
        self.flags.append("-Werror")
        self.source("extern struct mm_struct *__seg_gs running;\nextern int __seg_gs depth;\n"
                    "#define this_cpu_read(x) (*(volatile __typeof__(x) __seg_gs *)&(x))\n"
                    "#define current this_cpu_read(running)\n",
                    function("unmap", "    if (current && this_cpu_read(depth))\n" + WRONG_STORE))
        self.assertEqual(names(self.report()["findings"]), ["unmap"])
        self.edit(FILE, "void unmap",
                  function("broken", "    if (;\n" + WRONG_STORE) + "void unmap")
        done = self.check("--format", "json")
        report = json.loads(done.stdout)
        self.assertEqual((done.returncode, names(report["findings"])), (INCOMPLETE, ["unmap"]))
        self.assertIn("broken", json.dumps(report["coverage"]["failures"]))

    def test_macro_that_stands_for_a_statement_head(self):
        self.source("extern int lock;\nint *take(int *);\nvoid release(int **);\n"
                    "#define scoped_guard(kind, which) for (int *held "
                    "__attribute__((cleanup(release))) = take(which), *done = 0; !done; "
                    "done = (void *)1)\n",
                    function("unmap", f"    scoped_guard(spin, &lock) {{\n{WRONG_STORE}    }}\n"))
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])

    def test_code_of_an_option_is_checked_only_when_it_is_on(self):
        self.source(function("unmap", "    if (IS_ENABLED(CONFIG_UNMAP))\n" + WRONG_STORE))
        self.assertEqual(rules_of(self.report()), [])
        self.flags.append("-DCONFIG_UNMAP=1")
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])

    def test_flag_that_is_zero_in_this_configuration(self):
        self.source(function("unmap", "    if (pte_val(*ptep) & _PAGE_NX)\n" + WRONG_STORE))
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])
        self.edit("arch/x86/include/asm/pgtable_types.h", "((pteval_t)1 << 63)", "((pteval_t)0)")
        self.assertEqual(rules_of(self.report()), [])

    def test_moved_line_is_not_new_and_a_copied_one_is(self):
        step = WRONG_STORE + "    ptep++;\n"
        self.source(function("unmap", step))
        [before] = self.fingerprints()
        self.source(function("unmap", "    ptep++;\n" * 20 + step))
        self.assertEqual(self.fingerprints(), {before})
        self.source(function("unmap", step * 2))
        after = self.fingerprints()
        self.assertEqual((len(after), before in after), (2, True))

    def test_long_trace_is_cut_and_keeps_both_ends(self):
        count = 12000
        steps = "".join(f"    s.v{i + 1} = s.v{i};\n" for i in range(count))
        fields = ", ".join(f"v{i}" for i in range(count + 1))
        self.write(FILE, INCLUDE + f"struct {{ pteval_t {fields}; }} static s;\n"
                   f"void map(pte_t *p)\n{{\n    s.v0 = __PAGE_KERNEL;\n{steps}"
                   f"    set_pte(p, pfn_pte(1, __pgprot(s.v{count})));\n}}\n")
        [result] = self.sarif("--engines", "flow")["results"]
        flow = [step["location"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
        self.assertLessEqual(len(flow), 1000)
        self.assertEqual([flow[end]["physicalLocation"]["region"]["startLine"] for end in (0, -1)],
                         [5, count + 6])
        self.assertRegex(json.dumps(flow), r"\d+ [\w ]*steps")

    def test_sarif_holds_only_the_live_finding(self):
        self.source(function("fixed"), function("suppressed"))
        baseline = self.store()
        self.source(function("live"), function("suppressed", IGNORE + WRONG_STORE),
                    function("fixed", "    set_pte(ptep, __pte(0));\n"))
        [result] = self.sarif("--baseline", baseline)["results"]
        self.assertEqual(result["locations"][0]["physicalLocation"]["region"]["startLine"], 4)

    def test_related_locations_differ_within_one_macro_use(self):
        self.source("#define BOTH(p, v) do { set_pte(p, v); set_pte(p + 1, v); } while (0)\n",
                    function("unmap", "    pte_t gone = __pte(pte_val(*ptep) & ~_PAGE_PRESENT);\n"
                                      "    BOTH(ptep, gone);\n    BOTH(ptep + 2, gone);\n"))
        [result] = self.sarif()["results"]
        related = [json.dumps(item["physicalLocation"]) for item in result["relatedLocations"]]
        self.assertGreaterEqual(len(related), 2)
        self.assertEqual(len(set(related)), len(related))
