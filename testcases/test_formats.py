"""The formats for code hosts, and `pteflow report`."""

import gzip
import json
from pathlib import Path
from xml.etree import ElementTree

from harness import BAD_INPUT, FINDINGS, INCOMPLETE, WRONG_STORE, Json, pteflow, rules_of
from reporting import FILE, IGNORE, STORED, ReportingTest, function, names
from series_harness import BREAKS, MENDS, NOTHING, RIGHT, UNMAP, SeriesTest, outcome

BROKEN = function("broken", "    missing(;\n" + WRONG_STORE)
OPTIONAL = "    if (IS_ENABLED(CONFIG_UNMAP))\n"


def outcomes(text: str) -> dict[str, str]:
    return {case.attrib["name"].split()[0]: case[0].tag
            for case in ElementTree.fromstring(text).iter("testcase")}


class Formats(ReportingTest):
    def test_sarif(self):
        self.source(function("unmap"))
        [finding] = self.report()["findings"]
        run = self.sarif()
        [result] = run["results"]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual((rule["id"], result["level"]), ("nonpresent-global", "warning"))
        self.assertIn("Remedy", rule["help"]["text"])
        self.assertEqual(result["partialFingerprints"], {"pteflow/v1": finding["fingerprint"]})
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]),
                         (FILE, 4))
        self.assertEqual(len(result["codeFlows"][0]["threadFlows"][0]["locations"]),
                         len(finding["trace"]))
        self.assertIn(f"[{FILE}:4](1)", result["message"]["text"])
        self.assertNotIn('""', json.dumps(run))

    def test_sarif_category_is_the_configuration_if_that_has_a_name(self):
        path = self.home / "run.json"
        for name, expected in (("/b/debug/.config", {"id": "pteflow/debug/"}), (".config", None)):
            path.write_text(json.dumps(json.loads(STORED.read_text()) | {"configuration": name}))
            [run] = self.parsed(pteflow("report", path, "--format", "sarif"))["runs"]
            self.assertEqual(run.get("automationDetails"), expected)

    def test_standings(self):
        baseline = ("--baseline", self.plant_every_standing())
        self.assertEqual([result["baselineState"] for result in self.sarif(*baseline)["results"]],
                         ["new", "unchanged"])
        issues = self.parsed(self.check("--format", "gitlab", *baseline))
        self.assertEqual([(issue["check_name"], issue["severity"], issue["location"])
                          for issue in issues],
                         [("nonpresent-global", "major", {"path": FILE, "lines": {"begin": line}})
                          for line in (4, 8)])
        self.assertEqual(outcomes(self.check("--format", "junit", *baseline).stdout),
                         {"the": "system-out", "new": "failure", "old": "skipped",
                          "suppressed": "skipped"})

    def test_junit_fails_what_fails_the_run(self):
        self.source(function("unmap"))
        done = self.check("--format", "junit", "--fail-on", "error")
        self.assertEqual(outcomes(done.stdout)["unmap"], "skipped")

    def test_incomplete_run_says_so_in_each_format(self):
        self.source(BROKEN)
        runs = [self.check("--format", form) for form in ("sarif", "gitlab", "junit")]
        self.assertEqual({done.returncode for done in runs}, {INCOMPLETE})
        [invocation] = json.loads(runs[0].stdout)["runs"][0]["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertEqual(invocation["toolExecutionNotifications"][0]["level"], "error")
        self.assertEqual(json.loads(runs[1].stdout)[0]["check_name"], "incomplete")
        self.assertEqual(outcomes(runs[2].stdout)["the"], "error")

    def with_findings(self, changes: list[Json]) -> Path:
        """A stored run that has a changed copy of one finding for each item."""
        report = json.loads(STORED.read_text())
        report.update(findings=[report["findings"][0] | change for change in changes], old=[],
                      fixed=[], suppressed=[])
        path = self.home / "made.json"
        path.write_text(json.dumps(report))
        return path

    def test_text_stays_text(self):
        odd = "<a> & \"{0}\" [b](1) \x1b[31m é"
        path = self.with_findings([{"file": "a b#é.c", "message": odd, "when": odd, "fix": odd}])
        written = {form: pteflow("report", path, "--format", form).stdout
                   for form in ("text", "junit", "sarif")}
        self.assertNotIn("\x1b", written["text"])
        [failure] = ElementTree.fromstring(written["junit"]).iter("failure")
        self.assertIn(odd.replace("\x1b", "\\x1b"), failure.attrib["message"])
        [result] = json.loads(written["sarif"])["runs"][0]["results"]
        self.assertIn('"{{0}}" \\[b\\](1)', result["message"]["text"])
        self.assertIn('"a%20b%23%C3%A9.c"', json.dumps(result["locations"]))

    def test_long_trace_keeps_its_ends_in_sarif(self):
        step = json.loads(STORED.read_text())["findings"][0]["trace"][0]
        for length, middle in (1000, "step"), (1001, "2 steps are"), (70000, "69001 steps are"):
            trace = [step | {"line": i + 1, "text": "step"} for i in range(length)]
            done = pteflow("report", self.with_findings([{"trace": trace}]), "--format", "sarif")
            [result] = self.parsed(done)["runs"][0]["results"]
            [flow] = result["codeFlows"][0]["threadFlows"]
            steps = [one["location"] for one in flow["locations"]]
            self.assertEqual([one["physicalLocation"]["region"]["startLine"] for one in steps],
                             [*range(1, 502), *range(length - 498, length + 1)])
            self.assertRegex(steps[500]["message"]["text"], f"^{middle}")

    def test_limits_of_the_hosts_cut_off_the_least_severe(self):
        many = [{"line": i + 1, "fingerprint": f"{i:016x}", "fix": "why " * 100}
                for i in range(26000)]
        path = self.with_findings([*many, {"severity": "error", "function": "worst"}])
        sarif = pteflow("report", path, "--format", "sarif").stdout
        [run] = json.loads(sarif)["runs"]
        self.assertEqual((len(run["results"]), run["results"][0]["level"]), (25000, "error"))
        self.assertIn("no room for 1001 more findings", json.dumps(run["invocations"]))
        self.assertLess(len(gzip.compress(sarif.encode(), 1)), 10_000_000)
        junit = pteflow("report", path, "--format", "junit").stdout
        self.assertLess(len(junit), 30_000_000)
        self.assertEqual(outcomes(junit)["worst"], "failure")
        self.assertIn("no room for", junit)


class Report(ReportingTest):
    def matrix(self, *functions: str) -> list[Path]:
        """The runs without and with an option."""
        self.source(*functions)
        off = self.store("off.json")
        self.flags.append("-DCONFIG_UNMAP=1")
        return [off, self.store("on.json")]

    def test_first_version_opens_whole(self):
        def assert_within(stored: object, read: object) -> None:
            if isinstance(stored, dict) and isinstance(read, dict):
                for key, value in stored.items():
                    assert_within(value, read[key])
            elif isinstance(stored, list) and isinstance(read, list):
                for pair in zip(stored, read, strict=True):
                    assert_within(*pair)
            else:
                self.assertEqual(read, stored)

        assert_within(json.loads(STORED.read_text()), self.merged(STORED))

    def test_stored_run_gives_the_same_reports(self):
        baseline = ("--baseline", self.plant_every_standing())
        stored = self.store("run.json", *baseline)
        for form in ("text", "json", "sarif", "gitlab", "junit"):
            with self.subTest(form):
                direct = self.check("--format", form, *baseline)
                later = pteflow("report", stored, "--format", form)
                self.assertEqual((later.returncode, later.stdout, later.stderr),
                                 (FINDINGS, direct.stdout, direct.stderr))

    def test_baseline_applies_to_a_stored_run(self):
        baseline = self.plant_every_standing()
        self.assertEqual(self.merged(self.store("run.json"), "--baseline", baseline),
                         self.report("--baseline", baseline))

    def test_merge_says_where_each_finding_holds(self):
        runs = self.matrix(function("unmap", f"{OPTIONAL}{WRONG_STORE}    ptep++;\n{WRONG_STORE}"))
        off, on = map(str, runs)
        report = self.merged(*runs)
        self.assertEqual([(found["line"], found["configurations"]) for found in report["findings"]],
                         [(5, [on]), (7, [off, on])])
        self.assertEqual(len({found["fingerprint"] for found in report["findings"]}), 2)
        done = pteflow("report", *runs)
        self.assertIn(f"\n  in: {off}, {on}\n", done.stdout)
        self.assertIn("0 errors, 2 warnings", done.stderr)
        self.assertIn(f"configurations: {off}, {on}\npteflow: engines: flow", done.stderr)

    def test_runs_are_named_for_their_configurations_and_merge_in_steps(self):
        runs = []
        for name, when in (("defconfig", "PTI"), ("/debug/.config", "PGE"), ("a/x.config", "PTI")):
            report = json.loads(STORED.read_text()) | {"configuration": name}
            report["findings"][0]["when"] = when
            runs.append(self.home / f"{len(runs)}.json")
            runs[-1].write_text(json.dumps(report))
        whole = self.merged(*runs)
        self.assertEqual(whole["findings"][0]["configurations"], ["defconfig", "debug", "x.config"])
        self.assertEqual(whole["findings"][0]["when"], "PTI; or PGE")
        pteflow("report", *runs[:2], "--format", "json", "-o", runs[0])
        self.assertEqual(self.merged(runs[0], runs[2]), whole)

    def test_incomplete_run_stays_incomplete(self):
        runs = self.matrix(function("unmap"), f"#ifdef CONFIG_UNMAP\n{BROKEN}#endif\n")
        done = pteflow("report", *runs, "--format", "json")
        report = json.loads(done.stdout)
        self.assertEqual((done.returncode, report["coverage"]["complete"]), (INCOMPLETE, False))
        self.assertEqual(names(report["findings"]), ["unmap"])
        self.assertIn(f"error: {runs[1]}: ", done.stderr)

    def test_comment_that_one_configuration_needs_is_not_stale(self):
        runs = self.matrix(function("unmap", OPTIONAL + IGNORE + WRONG_STORE))
        self.assertEqual(rules_of(self.merged(runs[0])), ["stale-suppression"])
        self.assertEqual(rules_of(self.merged(*runs)), [])

    def test_tree_that_has_changed_since(self):
        self.source(function("unmap"))
        run = self.store()
        self.assertNotIn("not the tree", pteflow("report", run, "--tree", self.tree).stderr)
        self.source("\n", function("unmap"))
        self.assertIn("not the tree", pteflow("report", run, "--tree", self.tree).stderr)

    def test_bad_input(self):
        run = self.store()
        content = run.read_bytes()
        for arguments, cause in (([self.home / "absent.json"], "No such file"),
                                 ([self.database], "not written by pteflow"),
                                 (["--tree", run], "not a folder"),
                                 (["-o", run], "would replace its input")):
            with self.subTest(cause):
                done = pteflow("report", run, *arguments)
                self.assertEqual((done.returncode, done.stdout), (BAD_INPUT, ""))
                self.assertIn(cause, done.stderr)
        self.assertEqual(run.read_bytes(), content)


class StoredSeries(SeriesTest):
    def setUp(self) -> None:
        super().setUp()
        self.start()
        self.change("README", "other\n")
        self.change(UNMAP, RIGHT + function("optional", OPTIONAL + WRONG_STORE))
        self.change(UNMAP, RIGHT)
        self.git("checkout", "-q", "main")
        self.runs = [self.home / "off.json", self.home / "on.json"]
        for run in self.runs:
            self.run_series("main..topic", "--format", "json", "-o", run)
            self.flags.append("-DCONFIG_UNMAP=1")
            self.build_options()

    def test_merge_keeps_the_blame(self):
        done = pteflow("report", *self.runs, "--format", "json")
        report = json.loads(done.stdout)
        self.assertEqual((done.returncode, outcome(report)), (FINDINGS, [NOTHING, BREAKS, MENDS]))
        self.assertEqual(report["findings"][0]["configurations"], [str(self.runs[1])])
        self.assertIn("3 patches bring in 0 errors, 1 warning, 0 notes; 1 mended by a later patch",
                      done.stderr)
        self.assertIn("brought in by patch 2 and mended by patch 3",
                      pteflow("report", *self.runs, "--format", "gitlab").stdout)

    def test_what_does_not_go_with_a_series(self):
        for arguments, cause in (([STORED], "not about the same patches"),
                                 (["--baseline", STORED], "give --baseline to pteflow series")):
            done = pteflow("report", self.runs[1], *arguments)
            self.assertEqual(done.returncode, BAD_INPUT)
            self.assertIn(cause, done.stderr)
