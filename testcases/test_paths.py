"""pteflow check TREE PATH..., and the manual's settings for editors."""

import json
import re

from harness import (CLEAN, FINDINGS, INCLUDE, INCOMPLETE, WRONG, CommandTest, Json, pteflow,
                     rules_of)
from manual import blocks, page

MAP = INCLUDE + "void map(pte_t *ptep, pgprot_t prot)\n{\n    set_pte(ptep, pfn_pte(1, prot));\n}\n"


def user(name: str, flags: str) -> str:
    return (f"{INCLUDE}void map(pte_t *, pgprot_t);\npgprot_t anything(void);\n"
            f"void {name}(pte_t *ptep) {{ map(ptep, {flags}); }}\n")


def files_of(report: Json) -> list[str]:
    return [finding["file"] for finding in report["findings"]]


class Paths(CommandTest):
    def setUp(self):
        super().setUp()
        for name in "drivers/a", "drivers/ab", "drivers/deep/b", "fs/c":
            self.write(f"{name}.c", WRONG.replace("unmap", name.split("/")[-1]))

    def test_files_and_folders(self):
        whole = self.report()["findings"]
        for paths, wanted in ((["drivers/a.c"], ["drivers/a.c"]), (["init"], []),
                              (["drivers/deep/", "fs"], ["drivers/deep/b.c", "fs/c.c"]),
                              ([self.tree / "fs/../fs/c.c"], ["fs/c.c"])):
            with self.subTest(paths):
                report = self.report(*paths)
                self.assertEqual(report["findings"], [f for f in whole if f["file"] in wanted])
                self.assertEqual([v["file"] for v in report["coverage"]["verdicts"]], wanted)

    def test_status_and_summary(self):
        self.assert_ends(self.check("init"), CLEAN, "this report is only on init")
        self.assert_ends(self.check("drivers"), FINDINGS, "3 stores in 3 of 3 files")

    def test_current_folder_comes_first(self):
        self.write("drivers/fs/d.c", WRONG)
        done = self.check("fs", cwd=self.tree / "drivers")
        self.assertEqual(re.findall(r"(?m)^(\S+\.c):", done.stdout), ["drivers/fs/d.c"])

    def test_store_elsewhere_counts_as_far_as_the_path_decides_it(self):
        self.write("lib/map.c", MAP)
        for name, flags in (("wrong", "__pgprot(__PAGE_KERNEL)"), ("right", "PAGE_KERNEL"),
                            ("vague", "anything()")):
            self.write(f"lib/{name}.c", user(name, flags))
        for name, verdict in ("wrong", "violated"), ("right", "proved"), ("vague", "unknown"):
            with self.subTest(name):
                report = self.report(f"lib/{name}.c")
                (store,) = report["coverage"]["verdicts"]
                self.assertEqual((store["file"], store["verdict"]), ("lib/map.c", verdict))
                self.assertEqual(bool(report["findings"]), name == "wrong")
        self.assertEqual(files_of(self.report("lib/map.c")), ["lib/wrong.c"])

    def test_finding_that_many_share_goes_with_each(self):
        self.write("lib/map.c", MAP)
        for number in range(6):
            self.write(f"lib/u{number}.c", user(f"u{number}", "__pgprot(__PAGE_KERNEL)"))
        (shared,) = [f for f in self.report()["findings"] if f["rule"] == "unfiltered-global"]
        self.assertTrue(shared["file"].endswith(".h"))
        for name in "lib/u0.c", "lib/u5.c":
            self.assertEqual([f["fingerprint"] for f in self.report(name)["findings"]],
                             [shared["fingerprint"]])

    def test_rule_without_a_trace(self):
        self.write("lib/map.c", MAP)
        self.write("lib/ro.c", user("ro", "PAGE_KERNEL_RO"))
        self.write("lib/rw.c", user("rw", "PAGE_KERNEL"))
        rules = self.rule_folder(
            "model: x86\ncontexts: [{name: map, functions: map, reason: r}]\n---\n"
            "rule: own\nseverity: note\nsummary: s\nfix: f\n"
            "checks: [{when: in.map && !new.RW, message: m}]\n")
        self.assertEqual(rules_of(self.report("lib/ro.c", "--rules", rules)), ["own"])
        self.assertEqual(rules_of(self.report("lib/rw.c", "--rules", rules)), [])

    def test_baseline_of_the_whole_tree(self):
        baseline = self.home / "baseline.json"
        self.check("--format", "json", "-o", baseline)
        self.write("drivers/a.c", "")
        self.assert_ends(self.check("drivers", "--baseline", baseline), CLEAN,
                         "0 new, 2 old, 1 fixed")

    def test_copy_of_an_old_finding_is_new(self):
        self.engines = "cocci"
        baseline = self.home / "baseline.json"
        self.check("--format", "json", "-o", baseline)
        self.write("drivers/copy.c", (self.tree / "drivers/a.c").read_text())
        self.assert_ends(self.check("drivers/copy.c", "--baseline", baseline), FINDINGS,
                         "1 warning")

    def test_suppression_elsewhere_is_not_stale(self):
        self.write("fs/c.c", "/* pteflow-ignore write-exec: gone */\n" + WRONG)
        self.assertEqual(files_of(self.report("drivers/a.c")), ["drivers/a.c"])

    def test_what_is_not_compiled_is_said(self):
        options = [*self.build_options(), "--engines", "flow"]
        for name in "drivers/off.c", "sound/off.c":
            self.write(name, WRONG)
        self.write("drivers/plain.c", "int plain;\n")
        for path, status, said in (
                ("drivers/off.c", INCOMPLETE, "drivers/off.c: error: this configuration does not"),
                ("sound", INCOMPLETE, "compiles no C file of sound"),
                ("drivers", FINDINGS, "2 of the 5 C files of drivers, such as drivers/off.c"),
                ("drivers/plain.c", CLEAN, "drivers/plain.c: note: no code that was analysed")):
            with self.subTest(path):
                self.assert_ends(pteflow("check", self.tree, path, *options), status, said)

    def test_failure_elsewhere_may_hide_a_caller(self):
        self.write("fs/c.c", WRONG.replace("set_pte(", "set_pte(( "))
        self.assert_ends(self.check("init"), INCOMPLETE, "fs/c.c does not parse")

    def test_other_engines_search_the_paths_only(self):
        for name in "drivers/a.c", "fs/c.c":
            self.write(name, f"#ifdef CONFIG_OFF\n{WRONG.replace('unmap', name[0])}#endif\n")
        self.write("fs/leak.c", "int leak(void) { return _PAGE_RW; }\n")
        self.engines = "cocci"
        self.assertEqual(self.report("fs")["findings"],
                         [f for f in self.report()["findings"] if f["file"].startswith("fs/")])
        self.assertIn("fs/leak.c", files_of(self.report("fs")))
        self.assertEqual(files_of(self.report("drivers/a.c")), ["drivers/a.c"])

    def test_bad_paths(self):
        self.write("README", "")
        for path, cause in (("absent.c", "there is no absent.c"), ("README", "neither a folder"),
                            (self.home, "lies neither in")):
            self.assert_refused(self.check(path), cause)
        self.assert_refused(pteflow("check", self.tree / "drivers"), "but lies in one")

    def test_task_of_vs_code(self):
        (task,) = json.loads(blocks(page("usage"), "json")[0])["tasks"]
        arguments = [word.replace("${file}", f"{self.tree}/drivers/a.c") for word in task["args"]]
        done = pteflow(*arguments, *self.build_options(), cwd=self.tree)
        pattern = task["problemMatcher"]["pattern"]
        (found,) = filter(None, map(re.compile(pattern["regexp"]).match, done.stdout.splitlines()))
        self.assertEqual([found[pattern[part]] for part in ("file", "line", "severity")],
                         ["drivers/a.c", "4", "warning"])
