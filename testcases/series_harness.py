"""A git repository of the miniature kernel, and a series of patches on it."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from harness import (BAD_INPUT, CLEAN, FINDINGS, INCLUDE, WRONG, Json, KernelTest, Process,
                     pteflow)

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Patch Author", "GIT_AUTHOR_EMAIL": "author@example.org",
    "GIT_COMMITTER_NAME": "Maintainer", "GIT_COMMITTER_EMAIL": "maintainer@example.org"}

RIGHT = WRONG.replace("~_PAGE_PRESENT", "~(_PAGE_PRESENT | _PAGE_GLOBAL)")
UNMAP = "arch/x86/mm/unmap.c"
PLAIN = INCLUDE + "int answer(void)\n{\n    return 42;\n}\n"

# The rules that each patch of SeriesTest.standard() brings in, and those that it fixes.
Outcome = list[tuple[list[str], list[str]]]
NOTHING: tuple[list[str], list[str]] = ([], [])
BREAKS: tuple[list[str], list[str]] = (["nonpresent-global"], [])
MENDS: tuple[list[str], list[str]] = ([], ["nonpresent-global"])
STANDARD: Outcome = [NOTHING, BREAKS, MENDS]


def git(tree: Path, *arguments: str | Path) -> str:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(["git", "-C", tree, *arguments], env=environment | GIT_ENVIRONMENT,
                          check=False, capture_output=True, timeout=300)
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    return done.stdout.decode()


def outcome(report: Json) -> Outcome:
    rules = {finding["fingerprint"]: finding["rule"] for finding in report["findings"]}
    return [(sorted(rules[fingerprint] for fingerprint in patch["introduced"]),
             sorted(finding["rule"] for finding in patch["fixed_findings"]))
            for patch in report["patches"]]


def remarks(report: Json, number: int = 1) -> list[str]:
    return [f"{note['file']}: {note['text']}" for note in report["patches"][number - 1]["remarks"]]


def notes(report: Json) -> str:
    return "\n".join(note["text"] for note in report["coverage"]["limits"])


class SeriesTest(KernelTest):
    """Commit on top of start(); the checkout goes back to the base when mails are made."""

    def setUp(self) -> None:
        super().setUp()
        self.write(UNMAP, RIGHT)
        self.write("README", "one\ntwo\nthree\n")
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments: str | Path) -> str:
        return git(self.tree, *arguments)

    def commit(self, subject: str) -> None:
        self.git("add", "-Af")
        self.git("commit", "-q", "--allow-empty", "-m", subject)

    def change(self, name: str, text: str, subject: str = "change a file") -> None:
        self.write(name, text)
        self.commit(subject)

    def start(self) -> None:
        self.commit("base")
        self.options = [*self.build_options(), "--engines", "flow"]
        self.git("checkout", "-q", "-b", "topic")

    def standard(self) -> None:
        self.start()
        self.change("README", "one\n2\nthree\n", "docs: use a digit")
        self.change(UNMAP, WRONG, "mm: simplify unmap()")
        self.change(UNMAP, RIGHT + "/* done */\n", "mm: clear GLOBAL again")

    def mails(self, *options: str) -> list[str]:
        folder = self.home / f"patches-{len(list(self.home.glob('patches-*')))}"
        self.git("checkout", "-q", "main")
        names = self.git("format-patch", "-o", folder, *options, "main..topic").splitlines()
        return [Path(name).read_bytes().decode() for name in names]

    def save(self, content: str | bytes, name: str = "series.mbox") -> Path:
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def mbox(self, *options: str) -> Path:
        return self.save("".join(self.mails(*options)))

    def run_series(self, series: str | Path = "main..topic", *arguments: str | Path,
                   **options: Any) -> Process:
        return pteflow("series", self.tree, series, *self.options, *arguments, **options)

    def series(self, series: str | Path = "main..topic", *arguments: str | Path,
               **options: Any) -> Json:
        done = self.run_series(series, "--format", "json", *arguments, **options)
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        report: Json = json.loads(done.stdout)
        return report

    def assert_refused(self, series: str | Path, message: str, *arguments: str | Path) -> None:
        done = self.run_series(series, *arguments)
        self.assertEqual((done.returncode, done.stdout), (BAD_INPUT, ""), done.stderr)
        self.assertRegex(done.stderr, message)
