"""Random sequences of edits: after each, the cache gives the answer of a cold run.

PTEFLOW_SEEDS=FIRST:END tries other seeds.
"""

import json
import os
import random
import time

from edits import EDITS, FILES
from harness import BAD_INPUT, Json, pteflow
from test_engines import SparseTest

SEEDS = range(*map(int, os.environ.get("PTEFLOW_SEEDS", "0:1").split(":")))
# A file's times are trusted only when it is older than two whole seconds.
SETTLING_SECONDS = 3.1
STEPS = 24


class Edits(SparseTest):
    def setUp(self):
        super().setUp()
        self.program = self.copy_program()
        for name, text in FILES.items():
            path = self.home / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            path.chmod(0o755)
        self.environment = os.environ | {"PATH": f"{self.home}/programs:{os.environ['PATH']}"}

    def answer(self, command: str, cached: bool) -> tuple[int, str, Json]:
        self.build_options()
        done = pteflow(command, self.tree, "--compile-commands", self.database, "--format", "json",
                       "--rules", self.home / "rules",
                       f"--cache-dir={self.cache}" if cached else "--no-cache",
                       program=self.program, env=self.environment)
        self.assertNotEqual(done.returncode, BAD_INPUT, done.stderr)
        return done.returncode, done.stderr, json.loads(done.stdout)

    def compare(self, command: str, history: list[str]) -> str:
        cached = self.answer(command, True)
        self.assertEqual(cached, self.answer(command, False), f"{command} after {history}")
        return json.dumps(cached)

    def wander(self, seed: int) -> None:
        """Makes every edit, and soon undoes most, so that one seldom hides the next."""
        dice = random.Random(seed)
        waiting = dice.sample(list(EDITS), len(EDITS))
        made: list[str] = []
        history: list[str] = []
        time.sleep(SETTLING_SECONDS)
        answers = {self.compare("check", history)}
        self.compare("map", history)
        for left in range(STEPS, 0, -1):
            undone = [name for name in made if dice.random() < 0.6]
            fresh = [waiting.pop() for _ in range(len(waiting) // left)]
            made = [name for name in made if name not in undone] + fresh
            for name in undone + fresh:
                EDITS[name].make(self.home)
            history.append(" + ".join(undone + fresh))
            if dice.random() < 0.2:
                time.sleep(SETTLING_SECONDS)
                history.append("settled")
            answers.add(self.compare("check", history))
            if dice.random() < 0.4:
                self.compare("map", history)
        self.assertGreater(len(answers), STEPS * 0.8, "too few edits made a difference")


def add_seed(seed: int) -> None:
    def test(self: Edits) -> None:
        self.wander(seed)

    setattr(Edits, f"test_seed_{seed}", test)


for each in SEEDS:
    add_seed(each)
