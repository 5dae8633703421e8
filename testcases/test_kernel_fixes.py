"""Puts the faults of fixes.toml back into a real kernel, one at a time.

Each must give a new finding that leads through one of its `names`, unless it says why it is
`missed`. An edit replaces the first `find` after `after`.
"""

import json
import tomllib
import unittest

from harness import CLEAN, FINDINGS, HERE, Json, pteflow
from real_kernel import RealKernelTest


class Fixes(RealKernelTest):
    known: dict[str, dict[str, Json]] = {}

    def findings(self, config: str) -> dict[str, Json]:
        arch = config if config in ("arm64", "riscv") else "x86"
        done = pteflow("check", self.tree, "--arch", arch, "--config", config, "--engines", "flow",
                       "--cache-dir", self.cache, "--format", "json", timeout=900)
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        return {finding["fingerprint"]: finding for finding in json.loads(done.stdout)["findings"]}

    def put_back(self, case: Json) -> None:
        config = case["config"]
        if config not in self.known:
            self.known[config] = self.findings(config)
        for edit in case["edit"]:
            before, anchor, rest = (self.tree / edit["file"]).read_text().partition(edit["after"])
            if edit["find"] not in rest:
                self.skipTest(f"this release has rewritten {edit['file']}")
            self.restore_later(edit["file"])
            (self.tree / edit["file"]).write_text(
                before + anchor + rest.replace(edit["find"], edit["replace"], 1))
        new = [finding for fingerprint, finding in self.findings(config).items()
               if fingerprint not in self.known[config] and finding["severity"] != "note"]
        passed = {step["function"] for finding in new for step in [finding, *finding["trace"]]}
        self.assertTrue(passed & set(case["names"]), [finding["message"] for finding in new])
        self.assertLessEqual(len(new), 5)


def add_case(case: Json) -> None:
    def test(self: Fixes) -> None:
        self.put_back(case)

    setattr(Fixes, "test_" + case["id"].replace("-", "_"),
            unittest.expectedFailure(test) if "missed" in case else test)


for each in tomllib.loads((HERE / "fixes.toml").read_text())["case"]:
    add_case(each)
