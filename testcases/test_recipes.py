"""The recipes in ci/, run the way their hosts run them."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import yaml
from harness import HERE, INCLUDE, PTEFLOW, WRONG
from series_harness import GIT_ENVIRONMENT, RIGHT, UNMAP, SeriesTest, git

RECIPES = HERE.parent / "ci"
LEAK = INCLUDE + ("void map(unsigned long address)\n{\n"
                  "    set_pte(lookup_address(address), pfn_pte(1, __pgprot(__PAGE_KERNEL)));\n}\n")


class Recipes(SeriesTest):
    def setUp(self):
        super().setUp()
        self.standard()

    def run_in_tree(self, command, text="", **variables):
        environment = os.environ | GIT_ENVIRONMENT | {
            "PATH": f"{PTEFLOW.parent}:{os.environ['PATH']}", "XDG_CACHE_HOME": self.home,
            "PTEFLOW_OPTIONS": " ".join(map(str, self.options))} | variables
        return subprocess.run(command, cwd=self.tree, env=environment, input=text, text=True,
                              capture_output=True, timeout=120, check=False)

    def run_script(self, script, **variables):
        return self.run_in_tree(["bash", "-eo", "pipefail", "-c", script], **variables)

    def test_github(self):
        steps = yaml.safe_load((RECIPES / "github.yml").read_text())["jobs"]["pteflow"]["steps"]
        script, = (step["run"] for step in steps if step.get("id") == "check")
        for series, status, results in ("main..topic", 1, 1), ("topic~..topic", 0, 0):
            done = self.run_script(script, RANGE=series, RUNNER_TEMP=self.home,
                                   GITHUB_OUTPUT=self.save("", "output"))
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn("mm: clear GLOBAL again", done.stdout)
            self.assertEqual((self.home / "output").read_text(), "sarif=true\n")
            sarif = json.loads((self.home / "pteflow.sarif").read_text())
            self.assertEqual(len(sarif["runs"][0]["results"]), results)

    def test_github_serves_forks_and_private_repositories(self):
        text = (RECIPES / "github.yml").read_text()
        workflow = yaml.safe_load(text)
        self.assertNotRegex(text, r"\b(vars|secrets)\.\w")
        self.assertEqual(set(workflow["env"]), {"PTEFLOW_REPOSITORY", "PTEFLOW_OPTIONS"})
        self.assertEqual(workflow["permissions"],
                         {"actions": "read", "contents": "read", "security-events": "write"})

    def test_gitlab_target_branch_has_a_report_to_compare_with(self):
        job = yaml.safe_load((RECIPES / "gitlab.yml").read_text())["pteflow-target"]
        self.assertEqual(self.run_script("\n".join(job["script"])).returncode, 0)
        report = self.tree / job["artifacts"]["reports"]["codequality"]
        self.assertEqual(json.loads(report.read_text()), [])

    def test_gitlab(self):
        job = yaml.safe_load((RECIPES / "gitlab.yml").read_text())["pteflow"]
        reports = {kind: self.tree / path for kind, path in job["artifacts"]["reports"].items()}
        for base, count in ("main", 1), ("topic~", 0):
            done = self.run_script("\n".join(job["script"]), CI_COMMIT_SHA="topic",
                                   CI_MERGE_REQUEST_DIFF_BASE_SHA=base)
            self.assertEqual(done.returncode, count, done.stderr)
            self.assertEqual(len(json.loads(reports["codequality"].read_text())), count)
            self.assertEqual(len(ElementTree.parse(reports["junit"]).findall(".//failure")), count)

    def test_nipa(self):
        self.change(UNMAP, RIGHT + LEAK)
        script, = json.loads((RECIPES / "nipa/info.json").read_text())["run"]
        for commit, status, summary in [("topic~3", 0, "New errors: 0, new warnings: 0"),
                                        ("topic~2", 250, "New errors: 0, new warnings: 1"),
                                        ("topic", 1, "New errors: 1, new warnings: 0"),
                                        ("main", 1, "pteflow could not check the patch")]:
            self.git("checkout", "-q", commit)
            done = self.run_in_tree([RECIPES / "nipa" / script], RESULTS_DIR=self.home, DESC_FD="1")
            self.assertEqual((done.returncode, done.stdout), (status, summary + "\n"), done.stderr)

    def test_nipa_checks_every_commit_of_a_pull_request(self):
        self.assertTrue(json.loads((RECIPES / "nipa/info.json").read_text())["pull-requests"])
        for merge in "--ff-only", "--no-ff":
            self.git("checkout", "-q", "--detach", "main")
            self.git("merge", "-q", "--no-edit", merge, "topic")
            done = self.run_in_tree([RECIPES / "nipa/pteflow.sh"], RESULTS_DIR=self.home,
                                    DESC_FD="1", FIRST_IN_SERIES="1", BRANCH_BASE="main")
            self.assertEqual((done.returncode, done.stdout),
                             (250, "New errors: 0, new warnings: 1\n"), done.stderr)

    def test_b4(self):
        self.change(UNMAP, RIGHT + LEAK)
        mails = self.mails("--thread", "-v2")
        runs = [self.run_in_tree([RECIPES / "b4-check"], mail) for mail in mails]
        self.assertEqual([(done.returncode, done.stderr) for done in runs], [(0, "")] * 4)
        self.assertEqual((runs[0].stdout, runs[2].stdout), ("", ""))
        self.assertRegex(runs[1].stdout, rf"^{UNMAP}:4:.*\[nonpresent-global\]\n$")
        self.assertRegex(runs[3].stdout, rf"^ERROR: {UNMAP}:.*\[unfiltered-global\]\n$")
        alone = self.run_in_tree([RECIPES / "b4-check"], self.mails("-v3")[2])
        self.assertIn("checked without patch 2", alone.stdout)
        self.assertIn("does not apply", alone.stderr)

    def test_pre_push(self):
        git(self.home, "init", "-q", "--bare", "remote.git")
        self.git("remote", "add", "origin", self.home / "remote.git")
        shutil.copy(RECIPES / "pre-push", self.tree / ".git/hooks")
        self.change(UNMAP, WRONG)
        for pushed, status, said in [("main", 0, "so it was not checked"),
                                     ("topic~3:refs/heads/topic", 0, "patch 1/1: docs"),
                                     ("topic", 1, "patch 1/3: mm: simplify unmap() (1 new"),
                                     ("main:copy", 0, "new branch"), (":copy", 0, "deleted")]:
            done = self.run_in_tree(["git", "push", "origin", pushed])
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn(said, done.stdout + done.stderr)
