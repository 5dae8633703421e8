"""The build keeps each folder from the headers of those that it may not use."""

import json
import shlex
import subprocess
import unittest

from harness import HERE, PTEFLOW

DATABASE = PTEFLOW.parent / "compile_commands.json"


def sees(folder: str, other: str) -> bool:
    """Whether the compiler finds a header of the other folder for a file of this one."""
    command = next(entry["command"] for entry in json.loads(DATABASE.read_text())
                   if entry["file"].startswith(str(HERE.parent / folder)))
    compiler, *words = shlex.split(command)
    header = min((HERE.parent / "analyzer" / other).glob("*.h"))
    folders = [word for word in words if word.startswith("-I")]
    done = subprocess.run([compiler, *folders, "-E", "-"],
                          input=f'#if __has_include("{other}/{header.name}")\nSEEN\n#endif\n',
                          capture_output=True, text=True, check=True)
    return "SEEN" in done.stdout


@unittest.skipUnless(DATABASE.exists(), "the program is not in its build folder")
class Layers(unittest.TestCase):
    def test_reports_and_other_engines_do_not_see_the_evaluator(self):
        for folder in "reports", "analyzer/external":
            seen = [other for other in ("base", "model", "bits", "program", "eval")
                    if sees(folder, other)]
            self.assertEqual(seen, ["base", "model"], folder)

    def test_evaluator_does_not_see_the_rules(self):
        self.assertFalse(sees("analyzer/eval", "model"))
