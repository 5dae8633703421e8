"""--baseline: which findings are old, and that the file comes to no harm."""

import json
import os
import resource
import signal

from harness import BAD_INPUT, CLEAN, FINDINGS, INCOMPLETE, WRONG_STORE, Json, pteflow
from reporting import FILE, IGNORE, RIGHT_STORE, ReportingTest, function, names

STEP = "    ptep += {};\n"
STATIC = "static " + function("unmap") + "void (*NAME_hook)(pte_t *) = unmap;\n"


def steps(*stores: str) -> str:
    """A function with other lines around each store."""
    return function("unmap", "".join(STEP.format(i + 1) + store for i, store in enumerate(stores))
                    + STEP.format(9))


def places(report: Json) -> dict[str, list[str]]:
    return {key: [f"{os.path.basename(found['file'])}:{found['line']}" for found in report[key]]
            for key in ("findings", "old", "fixed") if report[key]}


class Pairing(ReportingTest):
    def change(self, before: str, after: str) -> dict[str, list[str]]:
        self.source(before)
        baseline = self.store()
        self.source(after)
        report = self.report("--baseline", baseline)
        known = {found["fingerprint"] for found in json.loads(baseline.read_text())["findings"]}
        self.assertEqual({found["fingerprint"] for found in report["old"] + report["fixed"]}, known)
        self.assertFalse({found["fingerprint"] for found in report["findings"]} & known)
        return places(report)

    def test_copy_above_the_original(self):
        self.assertEqual(self.change(steps("", WRONG_STORE), steps(WRONG_STORE, WRONG_STORE)),
                         {"findings": ["unmap.c:5"], "old": ["unmap.c:7"]})

    def test_copy_below_the_original(self):
        self.assertEqual(self.change(steps(WRONG_STORE, ""), steps(WRONG_STORE, WRONG_STORE)),
                         {"findings": ["unmap.c:7"], "old": ["unmap.c:5"]})

    def test_first_of_two_like_findings_is_fixed(self):
        self.assertEqual(
            self.change(steps(WRONG_STORE, WRONG_STORE), steps(RIGHT_STORE, WRONG_STORE)),
            {"old": ["unmap.c:7"], "fixed": ["unmap.c:5"]})

    def test_line_is_rewritten_and_its_old_text_is_copied_elsewhere(self):
        other = WRONG_STORE.replace("*ptep", "ptep[0]")
        self.assertEqual(self.change(steps(WRONG_STORE), steps(other) + function("copy")),
                         {"findings": ["unmap.c:10"], "old": ["unmap.c:5"]})

    def test_function_is_renamed(self):
        self.assertEqual(self.change(steps(WRONG_STORE), steps(WRONG_STORE).replace("un", "de")),
                         {"old": ["unmap.c:5"]})

    def test_comments_and_line_ends_do_not_count(self):
        after = steps(WRONG_STORE, "    /* Why. */\n" + WRONG_STORE).replace("\n", "\r\n")
        self.assertEqual(self.change(steps("", WRONG_STORE), after),
                         {"findings": ["unmap.c:5"], "old": ["unmap.c:8"]})

    def test_file_is_renamed_in_a_moved_tree(self):
        self.source(function("unmap"))
        baseline = self.store()
        (self.tree / FILE).rename(self.tree / "drivers/moved.c")
        self.tree = self.tree.rename(self.home / "elsewhere")
        self.assertEqual(places(self.report("--baseline", baseline)), {"old": ["moved.c:4"]})

    def test_static_function_of_the_same_name_in_another_file(self):
        self.source(STATIC.replace("NAME", "b"), file="drivers/b.c")
        baseline = self.store()
        self.source(STATIC.replace("NAME", "a"), file="drivers/a.c")
        self.assertEqual(places(self.report("--baseline", baseline)),
                         {"findings": ["a.c:4"], "old": ["b.c:4"]})
        self.edit("drivers/b.c", WRONG_STORE, RIGHT_STORE)
        self.assertEqual(places(self.report("--baseline", baseline)),
                         {"findings": ["a.c:4"], "fixed": ["b.c:4"]})

    def test_message_that_another_release_worded_differently(self):
        self.source(function("unmap"))
        baseline = self.store()
        baseline.write_text(baseline.read_text().replace('"message": "', '"message": "once, '))
        self.assertEqual(places(self.report("--baseline", baseline)), {"old": ["unmap.c:4"]})


class Gate(ReportingTest):
    def setUp(self) -> None:
        super().setUp()
        self.baseline = self.plant_every_standing()
        self.content = self.baseline.read_bytes()

    def test_only_new_findings_are_shown_and_fail(self):
        done = self.check("--baseline", self.baseline)
        self.assertEqual((done.returncode, done.stdout.count("warning:")), (FINDINGS, 1))
        self.assertIn("pteflow: 1 new, 1 old, 1 fixed, 1 suppressed\n", done.stderr)
        self.edit(FILE, function("new"), "")
        done = self.check("--baseline", self.baseline)
        self.assertEqual((done.returncode, done.stdout), (CLEAN, ""))

    def test_report_made_against_a_baseline_is_one(self):
        renewed = self.store("renewed.json", "--baseline", self.baseline)
        self.source(function("new"), function("old"), function("fixed"), function("suppressed"))
        report = self.report("--baseline", renewed)
        self.assertEqual(names(report["old"]), ["new", "old"])
        self.assertEqual(names(report["findings"]), ["fixed", "suppressed"])

    def test_incomplete_check_calls_nothing_fixed(self):
        self.source(function("old", IGNORE + "    missing(;\n" + WRONG_STORE))
        done = self.check("--baseline", self.baseline, "--format", "json")
        report = json.loads(done.stdout)
        self.assertEqual((done.returncode, report["fixed"], len(report["old"])),
                         (INCOMPLETE, [], 3))

    def test_engine_that_did_not_run_fixes_nothing(self):
        self.baseline.write_bytes(self.content.replace(b'"engine": "flow"', b'"engine": "sparse"'))
        report = self.report("--baseline", self.baseline, "--engines", "flow")
        self.assertEqual((report["fixed"], names(report["old"])), ([], ["old", "fixed"]))

    def test_output_onto_the_baseline_is_refused(self):
        (self.home / "link").symlink_to(self.baseline)
        runs = [self.check("--baseline", self.baseline, "-o", self.home / name, "--format", form)
                for name, form in (("baseline.json", "json"), ("link", "text"))]
        with self.baseline.open("a") as appended:
            runs.append(self.check("--baseline", self.baseline, stdout=appended))
        for done in runs:
            self.assertEqual(done.returncode, BAD_INPUT)
            self.assertIn("would replace the baseline", done.stderr)
        self.assertEqual(self.baseline.read_bytes(), self.content)

    def test_write_that_fails_leaves_the_old_file(self):
        def no_room() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        later = self.store("later.json")
        files = set(self.home.iterdir())
        done = pteflow("report", later, "--format", "json", "-o", self.baseline, preexec_fn=no_room)
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertIn("File too large", done.stderr)
        self.assertEqual((self.baseline.read_bytes(), set(self.home.iterdir())),
                         (self.content, files))

    def test_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        done = self.check("--baseline", self.baseline, stdout=writer)
        self.assertEqual((done.returncode, self.baseline.read_bytes()), (INCOMPLETE, self.content))
        self.assertIn("Broken pipe", done.stderr)

    def test_bom_and_crlf(self):
        self.baseline.write_bytes(b"\xef\xbb\xbf" + self.content.replace(b"\n", b"\r\n"))
        self.assertEqual(names(self.report("--baseline", self.baseline)["old"]), ["old"])

    def test_bad_baseline_is_refused_with_the_cause(self):
        for content, cause in (
                (b"", "is empty"), (self.content[:900], "cut short"), (b"[]", "'version'"),
                (self.content.decode().encode("utf-16"), "UTF-16"),
                (self.content.replace(b'"version": 1', b'"version": 2'), "format version 2"),
                (self.content.replace(b'"line": 4', b'"line": "4"'), "findings[0]: 'line' is not")):
            with self.subTest(cause):
                self.baseline.write_bytes(content)
                done = self.check("--baseline", self.baseline)
                self.assertEqual((done.returncode, done.stdout), (BAD_INPUT, ""))
                self.assertIn(cause, done.stderr)
                self.assertIn(str(self.baseline), done.stderr)
