"""Comments that silence a finding."""

from harness import CLEAN, INCLUDE, WRONG_STORE, rules_of
from reporting import FILE, IGNORE, RIGHT_STORE, ReportingTest, function, names

REASON = "nobody looks at it"


class Suppressions(ReportingTest):
    def test_forms(self):
        words = f"pteflow-ignore nonpresent-global: {REASON}"
        bodies = {
            "above": IGNORE + WRONG_STORE,
            "beside": WRONG_STORE.replace("\n", f" // {words}\n"),
            "capitals": IGNORE.replace("pteflow-ignore non", "PTEFLOW-IGNORE  Non") + WRONG_STORE,
            "framed": "    /*\n     * It is on purpose.\n     * pteflow-ignore nonpresent-global:\n"
                      "     * nobody looks\n     * at it\n     */\n\n" + WRONG_STORE,
            "long_statement": IGNORE + WRONG_STORE.replace(", ", ",\n        "),
        }
        text = INCLUDE + "".join(function(*item) for item in bodies.items())
        for line_end in ("\n", "\r\n"):
            self.write(FILE, text.replace("\n", line_end))
            report = self.report()
            self.assertEqual((report["findings"], names(report["suppressed"])), ([], list(bodies)))
            self.assertEqual({found["suppression"] for found in report["suppressed"]}, {REASON})
        done = self.check()
        self.assertEqual((done.returncode, done.stdout), (CLEAN, ""))
        self.assertIn("0 new, 0 old, 0 fixed, 5 suppressed", done.stderr)

    def test_it_covers_one_statement_and_keeps_the_fingerprints(self):
        body = WRONG_STORE + "    ptep++;\n" + WRONG_STORE
        self.source(function("unmap", body))
        before = [found["fingerprint"] for found in self.report()["findings"]]
        self.source(function("unmap", IGNORE + body))
        report = self.report()
        [silenced], [live] = report["suppressed"], report["findings"]
        self.assertEqual([silenced["fingerprint"], live["fingerprint"]], before)

    def test_each_rule_of_a_list_stands_alone(self):
        self.source(function("unmap", IGNORE.replace(":", ", private-global:") + WRONG_STORE))
        report = self.report()
        [stale] = report["findings"]
        self.assertEqual((stale["rule"], len(report["suppressed"])), ("stale-suppression", 1))
        self.assertIn("no private-global", stale["message"])

    def test_malformed_comment_is_reported_and_silences_nothing(self):
        for words, problem in (("", "needs a rule"), ("nonpresent-global", "a reason"),
                               ("nonpresent-global: ", "a reason"), (": why", "needs a rule"),
                               ("nonpresent: why", "no rule 'nonpresent'")):
            with self.subTest(words):
                self.source(function("unmap", f"    /* pteflow-ignore {words} */\n" + WRONG_STORE))
                report = self.report()
                self.assertEqual(rules_of(report), ["bad-suppression", "nonpresent-global"])
                self.assertEqual(report["findings"][0]["line"], 4)
                self.assertIn(problem, report["findings"][0]["message"])

    def test_string_is_no_comment(self):
        string = f'    const char *text = "{IGNORE.strip()}";'
        self.source(function("unmap", string + WRONG_STORE))
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])

    def test_stale_comment_is_a_note(self):
        self.source(function("unmap", IGNORE + RIGHT_STORE))
        for _ in ("cold", "cached"):
            done = self.check()
            self.assertEqual(done.returncode, CLEAN)
            self.assertRegex(done.stdout, rf"^{FILE}:4:8: note: .*\[stale-suppression\]")

    def test_stale_comment_in_a_header(self):
        self.write("include/unmap.h", "#ifndef UNMAP_H\n#define UNMAP_H\nstatic inline " +
                   function("unmap", IGNORE + RIGHT_STORE) + "#endif\n")
        self.source("#include <unmap.h>\n", function("user", "    unmap(ptep);\n"))
        for _ in ("cold", "cached"):
            self.assertEqual([found["file"] for found in self.report()["findings"]],
                             ["include/unmap.h"])

    def test_comment_in_code_that_is_not_built_is_not_stale(self):
        self.source(function("unmap", f"#ifdef CONFIG_UNMAP\n{IGNORE}{WRONG_STORE}#else\n"
                                      f"{IGNORE}{RIGHT_STORE}#endif\n"))
        self.assertEqual([found["line"] for found in self.report()["findings"]], [8])
