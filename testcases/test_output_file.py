"""-o never replaces what the run read, and keeps a file as private as it was."""

import os
import stat

from harness import BAD_INPUT, CLEAN
from series_harness import UNMAP, SeriesTest


class OutputFile(SeriesTest):
    def assert_kept(self, path, run):
        before = path.read_bytes()
        done = run()
        self.assertEqual(done.returncode, BAD_INPUT, done.stderr)
        self.assertIn("would replace its input", done.stderr)
        self.assertEqual(path.read_bytes(), before)

    def test_series_in_every_form(self):
        self.standard()
        mbox, link = self.mbox(), self.home / "link"
        link.symlink_to(mbox)
        patch = min((self.home / "patches-0").iterdir())
        self.assert_kept(mbox, lambda: self.run_series(mbox, "-o", link))
        self.assert_kept(patch, lambda: self.run_series(patch.parent, "-o", patch))
        with mbox.open() as given:
            self.assert_kept(mbox, lambda: self.run_series("-", "-o", mbox, stdin=given))

    def test_inputs_of_a_check(self):
        rules = self.save("model: x86\n", "rules/own.yaml")
        self.build_options()
        # The second round is answered from the cache.
        for path in [self.database, rules, self.tree / UNMAP, self.tree / "include/linux/mm.h"] * 2:
            with self.subTest(path.name):
                self.assert_kept(path, lambda: self.check("--rules", rules.parent, "-o", path))

    def test_mode_stays(self):
        for mode in 0o600, 0o640, 0o666:
            report = self.save("old", "report.json")
            report.chmod(mode)
            self.assertEqual(self.check("--format", "json", "-o", report).returncode, CLEAN)
            self.assertEqual(stat.S_IMODE(report.stat().st_mode), mode)
            self.assertIn('"findings"', report.read_text())
        self.assertEqual([name for name in os.listdir(self.home) if "report" in name],
                         ["report.json"])
