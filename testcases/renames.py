"""Renames each name of the tree that the model has, one at a time."""

import json
import re
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path

import yaml

from harness import CLEAN, FINDINGS, HERE, INCOMPLETE, Process


def words_of_model(arch: str) -> set[str]:
    """Every word outside the prose, so that the test does not rest on the table of names."""
    prose = {"reason", "description", "summary", "message", "fix", "wrong", "right", "name", "when",
             "is", "assume", "in", "prelude", "with", "harmless_macros"}

    def words(item: object) -> set[str]:
        if isinstance(item, dict):
            item = [value for key, value in item.items() if key not in prose]
        if isinstance(item, list):
            return {word for part in item for word in words(part)}
        return set(re.findall(r"[A-Za-z_]\w*", str(item)))

    found = set()
    for path in (HERE.parent / "rules").glob("*/*.yaml"):
        for document in yaml.safe_load_all(path.read_text()):
            if arch in document.get("model", document.get("arch", arch)):
                found |= words(document)
    return {word for word in found if "_" in word and not word.startswith("CONFIG_")}


def files_with(tree: Path, folders: list[str], words: set[str]) -> dict[str, set[Path]]:
    listed = subprocess.run(["grep", "-rwoF", "--include=*.[chS]", "-f-", *folders], cwd=tree,
                            input="\n".join(words), capture_output=True, text=True, check=False)
    files: dict[str, set[Path]] = {}
    for line in set(listed.stdout.splitlines()):
        name, word = line.rsplit(":", 1)
        files.setdefault(word, set()).add(tree / name)
    return files


def identities(done: Process) -> set[tuple[str, str, int]]:
    findings = json.loads(done.stdout)["findings"] if done.stdout else []
    return {(found["rule"], found["file"], found["line"]) for found in findings}


def assert_renames_are_noticed(test: unittest.TestCase, files: dict[str, set[Path]],
                               check: Callable[[], Process]) -> None:
    """The findings stay the same, or the status is 3 with that name and no new finding."""
    first = check()
    test.assertIn(first.returncode, (CLEAN, FINDINGS), first.stderr)
    usual = identities(first)
    for word, paths in sorted(files.items()):
        originals = {path: path.read_bytes() for path in paths}
        try:
            for path, text in originals.items():
                path.write_bytes(re.sub(rb"\b%s\b" % word.encode(), b"%s_renamed" % word.encode(),
                                        text))
            done = check()
        finally:
            for path, text in originals.items():
                path.write_bytes(text)
        with test.subTest(word):
            if done.returncode == INCOMPLETE:
                test.assertRegex(done.stderr, rf"error: .*\b{word}\b")
                test.assertEqual(identities(done) - usual, set())
            else:
                test.assertEqual((done.returncode, identities(done)), (first.returncode, usual))
