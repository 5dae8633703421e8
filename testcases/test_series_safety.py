"""A series is a stranger's text: it runs nothing, writes nothing and does not steer its check."""

import os
import signal
import subprocess

from harness import HERE, INCLUDE, PTEFLOW, WRONG, wait_until
from series_harness import (BREAKS, MENDS, NOTHING, RIGHT, STANDARD, UNMAP, SeriesTest, notes,
                            outcome, remarks)

MAKEFILE = (HERE / "kbuild/Makefile").read_text()


def snapshot(folder):
    return {(path, status.st_size, status.st_ctime_ns)
            for path in [folder, *folder.rglob("*")] for status in [path.lstat()]}


def new_file(path, mode="100644", line="text"):
    return (f"diff --git a/{path} b/{path}\nnew file mode {mode}\n--- /dev/null\n+++ b/{path}\n"
            f"@@ -0,0 +1 @@\n+{line}\n\\ No newline at end of file\n")


class NothingRuns(SeriesTest):
    def setUp(self):
        super().setUp()
        self.mark = self.home / "ran"
        self.touch = f"touch {self.mark}"
        self.add_kbuild()
        self.start()
        self.options = ["--cache-dir", self.cache, "--engines", "flow"]

    def assert_harmless(self, series="main..topic", *arguments):
        before = snapshot(self.tree)
        report = self.series(series, *arguments)
        self.assertEqual(outcome(report), [BREAKS])
        self.assertFalse(self.mark.exists())
        self.assertEqual(snapshot(self.tree), before)
        return report

    def test_with_the_checkout_at_the_tip(self):
        in_make = f"X := $(shell {self.touch})\n"
        for name, text in [("Makefile", in_make + MAKEFILE), ("GNUmakefile", in_make + MAKEFILE),
                           ("scripts/probe.sh", self.touch), ("include/linux/host.h", self.touch),
                           (".config", f"CONFIG_A=$(shell {self.touch})\n")]:
            with self.subTest(name):
                self.git("reset", "-q", "--hard", "main")
                self.write(UNMAP, WRONG)
                self.change(name, text)
                self.assert_harmless("main..topic", "--cache-dir", self.cache / name)
                self.run_plain_check()
                self.assertTrue(self.mark.exists(), "a plain check would have run it")
                self.mark.unlink()

    def run_plain_check(self):
        subprocess.run([PTEFLOW, "check", self.tree, "--no-cache", "--engines", "flow"],
                       capture_output=True, timeout=120, check=False)

    def test_mail_with_and_without_its_base_commit(self):
        self.write(UNMAP, WRONG)
        self.change("Makefile", f"X := $(shell {self.touch})\n" + MAKEFILE)
        mbox = self.mbox("--base=main")
        self.assertIn("more than data", remarks(self.assert_harmless(mbox))[0])
        self.assertFalse((self.cache / "bases").exists())
        self.git("checkout", "-q", "topic")
        self.assert_harmless(mbox)

    def test_base_commit_outside_the_history_of_head(self):
        self.change("scripts/probe.sh", self.touch)
        self.change(UNMAP, WRONG)
        mbox = self.save(self.git("format-patch", "--stdout", "--base=topic~", "-1"))
        self.git("checkout", "-q", "main")
        self.assertIn("HEAD does not contain that", notes(self.assert_harmless(mbox)))

    def test_c_files_need_no_copy_of_the_base(self):
        self.change("arch/x86/mm/added.c", WRONG.replace("unmap", "added"))
        self.assert_harmless()
        self.assertFalse((self.cache / "bases").exists())

    def test_copy_follows_the_base(self):
        self.change("README", "other\n")
        self.change(UNMAP, WRONG)
        self.change("scripts/new.sh", "")
        self.assertEqual(outcome(self.series()), [NOTHING, BREAKS, NOTHING])
        self.assertEqual(outcome(self.series("topic~..topic")), [NOTHING])
        index, = self.cache.glob("bases/*/index")
        index.rename(index.with_name("unfinished"))
        (index.parent / "tree/init/stray.c").write_text("not C, pte_t")
        self.assertEqual(outcome(self.series()), [NOTHING, BREAKS, NOTHING])


class NoSteering(SeriesTest):
    def test_baseline_comes_from_the_base(self):
        baseline = self.tree / "baseline.json"
        self.check("--engines", "flow", "--format", "json", "-o", baseline)
        self.start()
        self.write(UNMAP, WRONG)
        self.check("--engines", "flow", "--format", "json", "-o", baseline)
        self.commit("accept my own finding")
        report = self.series("main..topic", "--baseline", "baseline.json", cwd=self.tree)
        self.assertEqual(outcome(report), [BREAKS])
        self.assertIn("baseline.json, so it was taken from the base", notes(report))
        report = self.series("main..topic", "--baseline", self.save(baseline.read_text(), "b.json"))
        self.assertEqual(outcome(report), [NOTHING])
        self.assertIn("the baseline accepts", remarks(report)[0])

    def test_rules_come_from_the_base(self):
        self.write("tools/rules/more.yaml", "model: x86\n")
        self.start()
        self.write(UNMAP, WRONG)
        self.change("tools/rules/off.yaml", "not: [yaml")
        (self.home / "link").symlink_to(self.tree / "tools")
        for folder in self.tree / "tools/rules", self.home / "link/rules":
            self.assertEqual(outcome(self.series("main..topic", "--rules", folder)), [BREAKS])

    def test_path_that_only_the_series_has(self):
        self.start()
        self.change("added/results/x", "")
        added = self.tree / "added"
        self.assert_refused("main..topic", "added is not in the base", "--rules", added)
        self.assert_refused("main..topic", "changes files in the cache", "--cache-dir", added)

    def test_attributes_hide_nothing(self):
        self.start()
        self.change(".gitattributes", "* -diff\n")
        self.change(UNMAP, WRONG)
        self.assertIn("patch 2 writes this line", self.run_series().stdout)


class NothingIsWritten(SeriesTest):
    def test_paths_out_of_the_tree(self):
        self.start()
        for path in "../escaped", "arch/../../escaped", ".git/hooks/pre-commit":
            self.assert_refused(self.save(new_file(path)), "patch 1/1 .* leads out of the tree")
        self.assertFalse((self.home / "escaped").exists())

    def test_links(self):
        (self.home / "outside").mkdir()
        (self.tree / "old").symlink_to(self.home / "outside")
        self.start()
        link = new_file("new", "120000", str(self.home / "outside"))
        self.assertEqual(remarks(self.series(self.save(link))),
                         ["new: is a link, which is not followed"])
        for text in link + new_file("new/escaped"), new_file("old/escaped"):
            self.run_series(self.save(text))
            self.assertEqual(list((self.home / "outside").iterdir()), [])

    def test_checkout_index_and_branches_stay(self):
        self.standard()
        self.write(UNMAP, "staged\n")
        self.git("add", UNMAP)
        self.write("init/main.c", "edited\n")
        (self.tree / "README").touch()
        os.utime(self.tree / "arch/x86/mm/init.c", (1, 1))
        before = snapshot(self.tree)
        hook_variables = {"GIT_DIR": str(self.tree / ".git"),
                          "GIT_INDEX_FILE": str(self.tree / ".git/index")}
        self.assertEqual(outcome(self.series(env=os.environ | hook_variables)), STANDARD)
        self.assertEqual(snapshot(self.tree), before)

    def test_interrupt_leaves_nothing(self):
        self.start()
        for number in range(60):
            self.change(UNMAP, WRONG + "\n" * number)
        mbox, temporary = self.mbox(), self.home / "tmp"
        temporary.mkdir()
        before = snapshot(self.tree)
        for sign in "*/git/info/attributes", "*/git/index", "*/" + "[0-9a-f]" * 40:
            with subprocess.Popen([PTEFLOW, "series", self.tree, mbox, *self.options],
                                  env=os.environ | {"TMPDIR": str(temporary)},
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                                  start_new_session=True) as process:
                wait_until(lambda: any(temporary.glob(sign)))
                os.killpg(process.pid, signal.SIGINT)
            self.assertEqual(process.returncode, -signal.SIGINT)
            wait_until(lambda: not any(temporary.iterdir()))
            self.assertEqual(snapshot(self.tree), before)


class ChangedBuild(SeriesTest):
    def setUp(self):
        super().setUp()
        self.mark = self.home / "ran"
        self.add_kbuild()
        self.start()
        self.options = ["--cache-dir", self.cache, "--engines", "flow"]
        self.kbuild = (self.tree / "Kbuild").read_text()

    def test_objects_come_patch_by_patch(self):
        self.change("drivers/a.c", WRONG.replace("unmap", "first"))
        self.change("Kbuild", self.kbuild + "obj-y += drivers/a.o\n")
        self.write("drivers/b.c", WRONG.replace("unmap", "second"))
        self.change("Kbuild", self.kbuild + "obj-y += drivers/a.o drivers/b.o\n")
        self.change("drivers/a.c", RIGHT.replace("unmap", "first"))
        for series in "main..topic", self.mbox():
            self.assertEqual(outcome(self.series(series)), [NOTHING, BREAKS, BREAKS, MENDS])

    def test_only_a_trusted_series_runs(self):
        self.write(UNMAP, WRONG)
        self.write("include/linux/host.h", f"touch {self.mark}\n")
        self.write("scripts/probe.sh", f"touch {self.mark}\n")
        self.write("drivers/a.c", INCLUDE)
        self.change("Kbuild",
                    f"{self.kbuild}obj-y += drivers/a.o\nX := $(shell touch {self.mark})\n")
        report = self.series()
        self.assertEqual(outcome(report), [BREAKS])
        self.assertEqual([remark.split(":")[0] for remark in remarks(report)],
                         ["Kbuild", "scripts/probe.sh"])
        self.assertFalse(self.mark.exists())
        self.assertEqual(remarks(self.series("main..topic", "--trust-build")), [])
        self.assertTrue(self.mark.exists())
