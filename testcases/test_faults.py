"""When the machine lets a check down, the result is the right one or an error, and nothing stays
damaged."""

import ctypes
import os
import resource
import shutil
import signal
import stat
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BAD_INPUT, INCOMPLETE, PTEFLOW, is_running, wait_until
from test_sameness import BusyTest, Output

PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH = 24, 1, 2
VERSION = '[ "$1" = --version ] && echo 1.0 && exit\n'


def obey_permissions() -> None:
    """Makes root like any other owner. For another user it fails, and is not needed."""
    for capability in (CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH):
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)


def room_for(size: int) -> Callable[[], None]:
    def limit() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    return limit


def chmod(mode: str, path: Path) -> None:
    subprocess.run(["chmod", "-R", mode, path], check=True, timeout=60)


class FaultTest(BusyTest):
    def assert_right_or_error(self, output: Output, wanted: Output) -> None:
        if output[0] in (BAD_INPUT, INCOMPLETE):
            self.assertIn("error: ", output[2])
        else:
            self.assertEqual(output, wanted)


class Disk(FaultTest):
    def test_full_cache(self):
        wanted = self.reference()
        for size in (0, 300, 3000, 12000, 100000):
            with self.subTest(size):
                self.assert_right_or_error(self.output(preexec_fn=room_for(size)), wanted)
                self.assertEqual(self.output(), wanted)
                shutil.rmtree(self.cache)

    def test_full_output(self):
        with open("/dev/full", "w") as full:
            for done in (self.check(stdout=full), self.check("-o", full.name)):
                self.assertEqual(done.returncode, INCOMPLETE)
                self.assertIn("No space left on device", done.stderr)

    def test_closed_standard_error_changes_nothing_else(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(self.output(stderr=writer)[:2], self.reference()[:2])

    def test_read_only_tree(self):
        wanted = self.reference()
        chmod("a-w", self.tree)
        self.assertEqual(self.output(preexec_fn=obey_permissions), wanted)

    def test_read_only_cache(self):
        wanted = self.output()
        self.edit("drivers/Zebra.c", "Zebra", "Okapi")
        chmod("a-w", self.cache)
        status, report, message = self.output(preexec_fn=obey_permissions)
        self.assertEqual((status, report), (BAD_INPUT, ""))
        self.assertIn(f"cannot write to the cache {self.cache}: Permission denied", message)
        self.cache.chmod(0o700)
        self.assertEqual(self.output(preexec_fn=obey_permissions), self.reference())
        self.assertNotEqual(self.output(), wanted)

    def test_file_that_cannot_be_read_is_named(self):
        for name in ("drivers/Zebra.c", "arch/x86/mm/unbuilt.h", "include/linux/device.h", "lib"):
            with self.subTest(name):
                (self.tree / name).chmod(0)
                status, _, message = self.output("--no-cache", preexec_fn=obey_permissions)
                (self.tree / name).chmod(0o755)
                self.assertIn(status, (BAD_INPUT, INCOMPLETE))
                self.assertIn(name, message)

    def test_source_that_is_gone_is_named(self):
        (self.tree / "drivers/Zebra.c").unlink()
        status, _, message = self.output()
        self.assertIn(status, (BAD_INPUT, INCOMPLETE))
        self.assertIn("drivers/Zebra.c", message)


class Cache(FaultTest):
    def damage_each_file(self, damage: Callable[[bytes], bytes]) -> None:
        """A file is read only if those that lead to it are whole, and if no later result makes it
        needless. So each is damaged alone, and an edit sets the checks to work."""
        self.output()
        whole = Path(shutil.copytree(self.cache, self.home / "whole"))
        self.edit("drivers/Zebra.c", "Zebra", "Okapi")
        wanted = self.reference()
        files = sorted(path.relative_to(whole) for path in whole.rglob("*") if path.is_file())
        self.assertGreater(len(files), 20)
        for file in files:
            with self.subTest(file=file.name, size=(whole / file).stat().st_size):
                shutil.rmtree(self.cache)
                shutil.copytree(whole, self.cache)
                (self.cache / file).write_bytes(damage((whole / file).read_bytes()))
                self.assertEqual(self.output(), wanted)

    def test_each_file_cut_short(self):
        self.damage_each_file(lambda content: content[:len(content) // 2])

    def test_all_files_damaged(self):
        wanted = self.output()
        for name, damage in (("empty", lambda content: b""),
                             ("zeroed", lambda content: bytes(len(content))),
                             ("longer", lambda content: content + b"x"),
                             ("changed", lambda content: content.replace(b"pte", b"pmd"))):
            for pattern in ("*-*", "*"):
                with self.subTest(name, pattern=pattern):
                    for path in (self.cache / "results").glob(pattern):
                        path.write_bytes(damage(path.read_bytes()))
                    self.assertEqual(self.output(), wanted)

    def test_runs_side_by_side(self):
        wanted = self.reference()
        with ThreadPoolExecutor(4) as pool:
            outputs = list(pool.map(lambda _: self.output(), range(6)))
        self.assertEqual(outputs, [wanted] * 6)
        self.assertEqual([path.name for path in self.cache.iterdir()], ["results"])

    def test_private_whatever_the_umask(self):
        for folder in (self.cache, self.home / "existing"):
            self.output("--cache-dir", folder, umask=0)
            self.assertEqual({path.name: stat.S_IMODE(path.stat().st_mode)
                              for path in folder.iterdir()}, {"results": 0o700})
            (self.home / "existing").mkdir(exist_ok=True)
        self.assertEqual(stat.S_IMODE(self.cache.stat().st_mode), 0o700)


class Processes(FaultTest):
    def interrupt(self, program: Path, environment: dict[str, str], number: int) -> None:
        """Stops a check while a stub waits, as a terminal or a CI job's time limit would."""
        report = self.home / "report.txt"
        report.write_text("the last report")
        with subprocess.Popen([program, "check", self.tree, *self.build_options(), "-o", report],
                              env=environment, start_new_session=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as process:
            wait_until(lambda: self.pids.exists() and self.pids.read_text())
            os.killpg(process.pid, number)
        self.assertEqual(process.returncode, -number)
        wait_until(lambda: not any(map(is_running, self.pids.read_text().split())))
        self.pids.unlink()
        self.assertEqual(report.read_text(), "the last report")

    def test_interrupt(self):
        self.pids = self.home / "pids"
        stub = VERSION + f"echo $$ >>{self.pids}; exec sleep 100"
        stalling = self.copy_program(worker=stub)
        for number in (signal.SIGINT, signal.SIGKILL):
            self.interrupt(stalling, dict(os.environ), number)
            for engine in ("spatch", "sparse"):
                self.interrupt(PTEFLOW, self.with_programs(**{engine: stub}), number)
        self.assertEqual(self.output(), self.reference())

    def test_worker_that_was_killed_leaves_no_trace_in_the_cache(self):
        flag = self.home / "kill"
        program = self.copy_program(worker=f"""
            [ $# = 0 ] || exec "{PTEFLOW}-parse" "$@"
            while read -r job; do
                case $job in *callee.c*) [ -e {flag} ] && kill -KILL $$;; esac
                printf '%s\\n' "$job" | "{PTEFLOW}-parse"
            done""")
        flag.touch()
        status, _, message = self.output(program=program)
        self.assertEqual(status, INCOMPLETE)
        self.assertIn("callee.c: error: the parser died", message)
        flag.unlink()
        self.assertEqual(self.output(program=program), self.reference())

    def test_worker_that_answers_without_working(self):
        program = self.copy_program(worker=VERSION + "while read -r job; do echo; done")
        self.assertEqual(self.output(program=program)[0], INCOMPLETE)

    def test_worker_that_hangs(self):
        self.pids = self.home / "pids"
        program = self.copy_program(worker=VERSION + f"echo $$ >>{self.pids}; exec sleep 100")
        status, _, message = self.output(program=program,
                                         env=os.environ | {"PTEFLOW_ENGINE_TIMEOUT": "1"})
        self.assertEqual(status, INCOMPLETE)
        self.assertIn("the parser gave no answer in 1 s", message)
        self.assertFalse(any(map(is_running, self.pids.read_text().split())))
