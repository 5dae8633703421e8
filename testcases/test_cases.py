"""Checks each file or folder in cases/ against the comments in it.

    /* proved */             the store on this line obeys every rule
    /* unknown */            it is neither proved nor violated
    /* violated: RULE... */  it breaks these rules; the finding is on another line
    /* expect: RULE... */    findings are on this line; a store here breaks just these rules

Every store and every finding in a case needs its comment. A case with a line
`/* known fault: REASON */` is an expected failure. One with `/* all flags */` is built with
CONFIG_ALL_FLAGS. A case lies in drivers/, or where a line `/* in FOLDER */` says.
"""

import re
import shutil
import unittest
from pathlib import Path

from harness import ALL_FLAGS, HERE, Json, KernelTest

MARK = re.compile(r"/\* (proved|unknown|violated|expect)(?:: ([a-z0-9 -]+))? \*/")
Line = tuple[str, int]


def describe(store: Json) -> str:
    broken = sorted(rule for rule, its in store["rules"].items() if its["verdict"] == "violated")
    return " ".join([store["verdict"], *broken])


def sources_of(case: Path) -> list[Path]:
    return sorted(case.iterdir()) if case.is_dir() else [case]


class Cases(KernelTest):
    def run_case(self, case: Path) -> None:
        placed = re.search(r"/\* in (\S+/) \*/", sources_of(case)[0].read_text())
        folder = placed[1] if placed else "drivers/"
        (self.tree / folder).mkdir(exist_ok=True)
        marks = []
        for source in sources_of(case):
            shutil.copy(source, self.tree / folder)
            if "/* all flags */" in source.read_text():
                self.flags += ALL_FLAGS
            for number, text in enumerate(source.read_text().splitlines(), 1):
                marks += [((folder + source.name, number), kind, sorted(rules.split()))
                          for kind, rules in MARK.findall(text)]
        self.assertTrue(marks, "the case expects nothing")

        report = self.report()
        stores = [((store["file"], store["line"]), describe(store))
                  for store in report["coverage"]["verdicts"]
                  if store["file"] in {folder + source.name for source in sources_of(case)}]
        seen = stores + [((finding["file"], finding["line"]), f"finding {finding['rule']}")
                         for finding in report["findings"]]
        wanted: list[tuple[Line, str]] = []
        for line, kind, rules in marks:
            if kind == "expect":
                wanted += [(line, f"finding {rule}") for rule in rules]
            if kind != "expect" or line in dict(stores):
                wanted.append((line, " ".join([kind.replace("expect", "violated"), *rules])))
        problems = [f"{file}:{number}: {label}: {what}"
                    for label, these, those in (("missing", wanted, seen), ("extra", seen, wanted))
                    for (file, number), what in set(these)
                    if these.count(((file, number), what)) > those.count(((file, number), what))]
        if problems:
            self.fail("\n" + "\n".join(sorted(problems)))


def add_case(case: Path) -> None:
    def test(self: Cases) -> None:
        self.run_case(case)

    known = any("/* known fault: " in source.read_text() for source in sources_of(case))
    setattr(Cases, "test_" + case.stem.replace("-", "_"),
            unittest.expectedFailure(test) if known else test)


for entry in sorted((HERE / "cases").iterdir()):
    add_case(entry)
