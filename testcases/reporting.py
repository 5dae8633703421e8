"""What the tests of baselines and report formats share."""

import json
from pathlib import Path
from typing import Any

from harness import CLEAN, FINDINGS, INCLUDE, WRONG_STORE, Json, KernelTest, Process, pteflow

FILE = "drivers/unmap.c"
RIGHT_STORE = "    set_pte(ptep, __pte(0));\n"
IGNORE = "    /* pteflow-ignore nonpresent-global: nobody looks at it */\n"
STORED = Path(__file__).resolve().parent / "stored/version-1.json"


def function(name: str, body: str = WRONG_STORE) -> str:
    return f"void {name}(pte_t *ptep)\n{{\n{body}}}\n"


def names(findings: list[Json]) -> list[str]:
    return [finding["function"] for finding in findings]


class ReportingTest(KernelTest):
    def source(self, *functions: str, file: str = FILE) -> None:
        self.write(file, INCLUDE + "".join(functions))

    def store(self, name: str = "baseline.json", *arguments: str | Path) -> Path:
        """Checks the tree, and keeps the JSON report."""
        path = self.home / name
        self.check("--format", "json", "-o", path, *arguments)
        return path

    def parsed(self, done: Process) -> Any:
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        return json.loads(done.stdout)

    def sarif(self, *arguments: str | Path) -> Json:
        [run] = self.parsed(self.check("--format", "sarif", *arguments))["runs"]
        return dict(run)

    def merged(self, *arguments: str | Path) -> Json:
        return dict(self.parsed(pteflow("report", "--format", "json", *arguments)))

    def plant_every_standing(self) -> Path:
        """Returns a baseline against which each function has the standing that it is named for."""
        self.source(function("old"), function("fixed"), function("suppressed"))
        baseline = self.store()
        self.source(function("new"), function("old"), function("fixed", RIGHT_STORE),
                    function("suppressed", IGNORE + WRONG_STORE))
        return baseline
