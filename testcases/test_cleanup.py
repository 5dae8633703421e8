"""What a run leaves behind: after a signal, and in a cache that has grown."""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from harness import CLEAN, PTEFLOW, KernelTest

DAY = 24 * 60 * 60
# The recipe runs two shells deep, where make does not pass a signal on.
SLOW_MAKEFILE = """defconfig:
\t@sh -c 'trap "" $(IGNORED); echo $$$$ >{mark}.new; mv {mark}.new {mark}; exec sleep 100'; true
"""


def is_running(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Interrupted(KernelTest):
    def setUp(self) -> None:
        super().setUp()
        self.mark, self.temporary = self.home / "started", self.home / "tmp"
        self.temporary.mkdir()
        self.write("Makefile", SLOW_MAKEFILE.format(mark=self.mark))

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def start(self, *options: str | Path, ignored: str = "USR1",
              interrupt: signal.Handlers = signal.SIG_DFL) -> tuple[subprocess.Popen[bytes], int]:
        """Returns pteflow, and a process that its make has started."""
        self.mark.unlink(missing_ok=True)
        process = subprocess.Popen(
            [PTEFLOW, "check", self.tree, "-o", self.home / "report", *options],
            env=os.environ | {"TMPDIR": str(self.temporary), "IGNORED": ignored},
            preexec_fn=lambda: signal.signal(signal.SIGINT, interrupt), start_new_session=True)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        self.wait_until(self.mark.exists)
        self.assertTrue(self.leftovers())
        return process, int(self.mark.read_text())

    def leftovers(self) -> list[Path]:
        return [*self.cache.glob("scratch-*"), *self.temporary.iterdir(),
                *self.home.glob("report*")]

    def test_nothing_is_left(self) -> None:
        for send, number in (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM):
            for options in ["--cache-dir", str(self.cache)], ["--no-cache"]:
                with self.subTest(signal=number, options=options):
                    process, grandchild = self.start(*options)
                    send(process.pid, number)
                    self.assertEqual(process.wait(60), -number)
                    self.assertFalse(is_running(grandchild))
                    self.assertEqual(self.leftovers(), [])

    def test_program_that_will_not_end(self) -> None:
        process, grandchild = self.start("--no-cache", ignored="TERM")
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertFalse(is_running(grandchild))

    def test_folders_go_after_sigkill(self) -> None:
        process, _ = self.start("--no-cache")
        os.killpg(process.pid, signal.SIGKILL)
        self.wait_until(lambda: not self.leftovers())

    def test_ignored_signal_stays_ignored(self) -> None:
        process, _ = self.start("--no-cache", interrupt=signal.SIG_IGN)
        process.send_signal(signal.SIGINT)
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)


class Pruning(KernelTest):
    def plant(self, name: str, days: float, content: str = ".made-by-pteflow") -> Path:
        folder = self.cache / name
        folder.mkdir(parents=True)
        (folder / content).touch()
        os.utime(folder, (time.time() - days * DAY,) * 2)
        return folder

    def survivors(self, folders: list[Path]) -> list[Path]:
        self.assertEqual(self.check().returncode, CLEAN)
        return [folder for folder in folders if folder.exists()]

    def test_the_oldest_go(self) -> None:
        for parent, kept in ("builds", 32), ("bases", 3), ("b4", 100):
            with self.subTest(parent):
                folders = [self.plant(f"{parent}/{age:016x}", 2 + age) for age in range(kept + 2)]
                self.assertEqual(self.survivors(folders), folders[:kept])
                self.assertEqual(list(self.cache.glob("scratch-*")), [])

    def test_folders_in_use_stay(self) -> None:
        folders = [self.plant(f"builds/{number:016x}", 0.5) for number in range(34)]
        folders += [self.plant(f"bases/{age:016x}", age) for age in range(4)]
        lock = os.open(folders[-1], os.O_RDONLY)
        self.addCleanup(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        self.assertEqual(self.survivors(folders), folders)

    def test_scratch_of_a_lost_run_goes_and_the_users_folders_stay(self) -> None:
        kept = [self.plant("scratch-a1b2c3", 0), self.plant("scratch-backup", 9, "2024.txt"),
                *(self.plant(f"bases/{number:016x}", 9, "notes.txt") for number in range(5))]
        self.assertEqual(self.survivors([self.plant("scratch-d4e5f6", 2), *kept]), kept)

    def test_only_own_results_go(self) -> None:
        results = self.cache / "results"
        results.mkdir(parents=True)
        files = [results / name for name in ("0" * 16 + "-" + "1" * 16, "run.dat", "0" * 16 + ".c")]
        for path in files:
            path.touch()
            os.truncate(path, 3 << 30)
        # The cache is measured about once for each 64 MB that it grows by.
        for run in range(100):
            self.write("big.c", "#include <linux/mm.h>\n" + "".join(
                f"int f{run}_{n}(pte_t *p, int a) {{ return {'a + ' * 200}1; }}\n"
                for n in range(600)))
            if self.survivors(files) != files:
                break
        self.assertEqual(self.survivors(files), files[1:])
