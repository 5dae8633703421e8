"""What each patch is blamed for, and how that is reported."""

import email
import email.policy
import json
import mailbox

from harness import ALL_FLAGS, CLEAN, FINDINGS, INCLUDE, INCOMPLETE, WRONG, WRONG_STORE, pteflow
from series_harness import (BREAKS, MENDS, NOTHING, PLAIN, RIGHT, STANDARD, UNMAP, SeriesTest,
                            outcome, remarks)

INIT = "arch/x86/mm/init.c"
TYPES = "arch/x86/include/asm/pgtable_types.h"
SET_MEMORY = "arch/x86/mm/set_memory.c"
CLEARING = "    if (!(value & _PAGE_PRESENT))\n        value &= ~_PAGE_GLOBAL;\n"
COMMENT = "    /* pteflow-ignore nonpresent-global: nobody looks */\n"
SILENCED = WRONG.replace(WRONG_STORE, COMMENT + WRONG_STORE)
UNBUILT = "this configuration does not build this"


def pointers(finding):
    return [(note["file"], note["text"]) for note in finding["trace"] if "patch " in note["text"]]


class Attribution(SeriesTest):
    def test_mended_fault_still_fails(self):
        self.standard()
        report = self.series()
        self.assertEqual(outcome(report), STANDARD)
        self.assertEqual([(patch["number"], patch["subject"]) for patch in report["patches"]][1],
                         (2, "mm: simplify unmap()"))
        self.assertEqual(report["patches"][1]["introduced"], report["patches"][2]["fixed"])
        self.assertEqual(self.run_series().returncode, FINDINGS)
        self.assertEqual(self.run_series("topic~..topic").returncode, CLEAN)

    def test_fingerprint_is_that_of_a_check(self):
        self.start()
        self.change(UNMAP, WRONG)
        self.assertEqual(self.series()["patches"][0]["introduced"],
                         [self.report("--engines", "flow")["findings"][0]["fingerprint"]])

    def test_old_finding_is_not_new_when_it_moves(self):
        self.write(UNMAP, WRONG)
        self.start()
        self.change(UNMAP, "\n" * 20 + WRONG)
        self.change(UNMAP, WRONG.replace("unmap", "hide"))
        self.git("mv", UNMAP, "init/hide.c")
        self.commit("rename")
        self.git("rm", "-q", "init/hide.c")
        self.commit("delete")
        self.git("checkout", "-q", "main")
        report = self.series()
        self.assertEqual(outcome(report), [NOTHING, NOTHING, NOTHING, MENDS])
        self.assertEqual(report["findings"], [])

    def test_copy_above_an_old_finding_is_the_new_one(self):
        old = WRONG.replace("{\n", "{\n    *ptep = *lookup_address(0);\n")
        self.write(UNMAP, old)
        self.start()
        self.change(UNMAP, old.replace("{\n", "{\n" + WRONG_STORE))
        self.assertEqual([finding["line"] for finding in self.series()["findings"]], [4])

    def test_fault_that_returns_is_listed_twice(self):
        self.standard()
        self.change(UNMAP, WRONG)
        report = self.series()
        self.assertEqual(outcome(report), STANDARD + [BREAKS])
        self.assertEqual(len({finding["fingerprint"] for finding in report["findings"]}), 2)
        self.assertEqual(self.run_series().stdout.count("mends this"), 1)

    def test_header_patch_is_blamed_for_another_file(self):
        self.write("mm/map.c", INCLUDE + "void map(unsigned long address)\n{\n"
                   "    set_pte(lookup_address(address), pfn_pte(1, PAGE_KERNEL));\n}\n")
        self.start()
        self.edit(TYPES, "(__default_kernel_pte_mask & (flags))", "(flags)")
        self.change("README", "other\n")
        report = self.series()
        self.assertIn("unfiltered-global", outcome(report)[0][0])
        for finding in report["findings"]:
            self.assertEqual([file for file, _ in pointers(finding)], [TYPES])

    def test_removed_line_is_shown(self):
        self.start()
        self.edit(SET_MEMORY, CLEARING, "")
        self.edit(INIT, "struct mm_struct init_mm;", "struct mm_struct init_mm, other_mm;")
        self.commit("simplify")
        self.assertIn((SET_MEMORY, "patch 1 removes: value &= ~_PAGE_GLOBAL;"),
                      pointers(self.series()["findings"][0]))
        self.assertIn("> -        value &= ~_PAGE_GLOBAL;\n\n  arch/x86/",
                      self.run_series("main..topic", "--format", "mail").stdout)

    def test_init_patch_is_blamed(self):
        self.start()
        self.edit(INIT, "__default_kernel_pte_mask &= ~_PAGE_GLOBAL", "(void)0")
        self.commit("keep it")
        findings = self.series()["findings"]
        self.assertIn("mask-misuse", [finding["rule"] for finding in findings])
        for finding in findings:
            self.assertEqual({file for file, _ in pointers(finding)}, {INIT})

    def test_new_files_get_the_commands_of_their_folder(self):
        self.write("drivers/off/README", "")
        self.start()
        self.change("arch/x86/mm/added.c", WRONG.replace("unmap", "one"))
        self.change("arch/x86/mm/sub/added.c", WRONG.replace("unmap", "two"))
        self.change("drivers/off/added.c", WRONG.replace("unmap", "three"))
        self.write("arch/x86/mm/part.c", WRONG.replace("unmap", "four").replace(INCLUDE, ""))
        self.change(UNMAP, RIGHT + '#include "part.c"\n')
        for series in "main..topic", None:
            report = self.series(series or self.mbox())
            self.assertEqual(outcome(report), [BREAKS, BREAKS, NOTHING, BREAKS])
            self.assertIn(UNBUILT, remarks(report, 3)[0])
            self.assertEqual(remarks(report, 4), [])

    def test_kconfig_and_header_changes_bring_no_old_finding(self):
        self.write(UNMAP, WRONG)
        self.start()
        self.write("mm/unbuilt.c", WRONG.replace("unmap", "other"))
        self.commit("a file outside this configuration")
        self.change("README", "first\n")
        self.write("Kconfig", "config MORE\n\tdef_bool y\n")
        self.write("mm/Makefile", "obj-$(CONFIG_MORE) += unbuilt.o\n")
        self.edit(TYPES, "#define PAGE_SHIFT", "#define MORE 1\n#define PAGE_SHIFT")
        self.commit("build more")
        self.change("README", "last\n")
        report = self.series("topic~3..topic")
        self.assertEqual(outcome(report), [NOTHING] * 3)
        self.assertEqual([text.split(",")[0] for text in remarks(report, 2)],
                         ["Kconfig: changes the build", "mm/Makefile: changes the build"])

    def test_state_that_does_not_parse_fixes_nothing(self):
        self.write(UNMAP, WRONG)
        self.start()
        self.change(UNMAP, WRONG.replace("ptep));", "ptep);").replace("(ptep,", "(typo,"))
        self.change(UNMAP, WRONG)
        done = self.run_series("main..topic", "--format", "json")
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertIn(f"after patch 1: {UNMAP} does not parse", done.stderr)
        self.assertEqual(outcome(json.loads(done.stdout)), [NOTHING, NOTHING])

    def test_other_engines_see_each_state(self):
        leak = INCLUDE + "u64 leak(u64 flags)\n{\n    return flags & __supported_pte_mask;\n}\n"
        self.write("mm/old.c", leak.replace("leak", "old"))
        self.start()
        self.change("mm/added.c", leak)
        self.change("mm/old.c", "\n" + leak.replace("leak", "old"))
        self.change("mm/added.c", PLAIN)
        self.assertEqual(outcome(self.series(self.mbox(), "--engines", "cocci")),
                         [(["arch-leak"], []), NOTHING, ([], ["arch-leak"])])

    def test_merge_is_not_blamed_for_the_other_branch(self):
        self.start()
        self.change(UNMAP, WRONG)
        self.git("checkout", "-q", "main")
        self.change("init/other.c", WRONG.replace("unmap", "other"))
        self.options = [*self.build_options(), "--engines", "flow"]
        self.git("checkout", "-q", "topic")
        self.git("merge", "-q", "--no-edit", "main")
        self.change(UNMAP, RIGHT)
        report = self.series()
        self.assertEqual(outcome(report), [BREAKS, NOTHING, MENDS])
        self.assertEqual(report["patches"][0]["introduced"], report["patches"][2]["fixed"])

    def test_fault_made_in_a_merge(self):
        self.start()
        self.change("README", "other\n")
        self.git("checkout", "-q", "main")
        self.git("merge", "-q", "--no-ff", "--no-commit", "-s", "ours", "topic")
        self.change(UNMAP, SILENCED, "merge")
        self.assertEqual(outcome(self.series("main~..main")), [NOTHING, BREAKS])


class Remarks(SeriesTest):
    def test_proved_store_turns_unknown(self):
        self.start()
        self.change(UNMAP, INCLUDE + "pteval_t mystery(void);\nvoid unmap(pte_t *ptep)\n{\n"
                    "    set_pte(ptep, __pte(mystery()));\n}\n")
        self.change("README", "other\n")
        report = self.series()
        self.assertRegex(remarks(report)[0], r"unmap\(\) was proved and is now unknown.*mystery")
        self.assertEqual(remarks(report, 2), [])

    def test_code_in_an_arm_that_is_off(self):
        text = RIGHT + "void more(pte_t *ptep)\n{\n#if LEVELS > 4\n%s#else\n%s#endif\n}\n"
        call = "    unmap(ptep);\n"
        self.write(UNMAP, text % (call, call))
        self.start()
        self.change(UNMAP, text % (WRONG_STORE, call))
        self.change(UNMAP, text % (WRONG_STORE, call * 2))
        report = self.series()
        self.assertEqual(outcome(report), [NOTHING, NOTHING])
        self.assertEqual([(note["line"], UNBUILT in note["text"]) for patch in report["patches"]
                          for note in patch["remarks"]], [(9, True)])

    def test_macro_under_an_option(self):
        self.write("include/generated/autoconf.h", "#define CONFIG_ON 1\n")
        text = ("#ifdef CONFIG_ON\n#define A %d\n#else\n#define A %d\n#endif\n"
                "#if IS_ENABLED(CONFIG_OFF)\n#define B %d\n#endif\n")
        self.write("include/linux/options.h", text % (0, 0, 0))
        self.start()
        self.change("include/linux/options.h", text % (1, 1, 1))
        self.assertEqual([note["line"] for note in self.series()["patches"][0]["remarks"]], [4, 7])

    def test_change_to_the_map(self):
        self.start()
        self.change("README", "other\n")
        self.edit("arch/x86/mm/entry_area.c", "|= _PAGE_GLOBAL", "&= ~_PAGE_GLOBAL")
        self.commit("never global")
        self.assertEqual(["areas" in patch for patch in self.series()["patches"]], [False, True])
        self.assertIn("  global in cpu-entry-area on pti: always -> never\n",
                      self.run_series().stdout)

    def test_rule_that_goes_off(self):
        self.flags += ALL_FLAGS
        self.start()
        self.edit("arch/x86/include/asm/modify.h", "pgprot_modify", "pgprot_change")
        self.commit("rename")
        self.assertRegex(remarks(self.series())[0], "from here on, .*pgprot_modify.* off")

    def test_name_that_the_model_needs(self):
        self.start()
        self.edit(INIT, "free_kernel_image_pages", "release_image")
        self.commit("rename")
        done = self.run_series()
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertRegex(done.stderr, "after patch 1: .* no free_kernel_image_pages")

    def test_other_architecture(self):
        self.start()
        self.write("arch/other/include/asm/page.h", "#define A 1\n")
        self.change("arch/other/mm/init.c", PLAIN)
        self.assertEqual([UNBUILT in text for text in remarks(self.series())], [True, True])


class Suppressions(SeriesTest):
    def test_series_cannot_silence_itself(self):
        self.start()
        self.change(UNMAP, SILENCED)
        report = self.series()
        self.assertEqual(outcome(report), [BREAKS])
        self.assertEqual(report["findings"][0]["suppression"], "nobody looks")
        self.assertIn("adds a suppression of nonpresent-global: nobody looks", remarks(report)[0])
        self.assertEqual(self.run_series().returncode, FINDINGS)
        self.assertEqual(self.run_series("main..topic", "--trust-suppressions").returncode, CLEAN)

    def test_nor_with_a_comment_in_an_earlier_patch(self):
        guarded = SILENCED.replace("{\n", "{\n    if (!ENABLED)\n        return;\n")
        self.start()
        self.change(UNMAP, "#define ENABLED 0\n" + guarded)
        self.change(UNMAP, "#define ENABLED 1\n" + guarded)
        self.assertEqual(outcome(self.series())[1][0], ["nonpresent-global"])

    def test_later_comment_is_no_fix(self):
        self.start()
        self.change(UNMAP, WRONG)
        self.change(UNMAP, SILENCED)
        report = self.series()
        self.assertEqual(outcome(report), [BREAKS, NOTHING])
        self.assertIn("adds a suppression", remarks(report, 2)[0])

    def test_comment_of_the_base_holds(self):
        self.write(UNMAP, SILENCED)
        self.start()
        self.change(UNMAP, "\n" + SILENCED)
        report = self.series()
        self.assertEqual((outcome(report), remarks(report)), ([NOTHING], []))


class Reports(SeriesTest):
    def replies(self, series):
        path = self.home / "replies.mbox"
        self.run_series(series, "--format", "mail", "-o", path)
        box = mailbox.mbox(path)
        self.addCleanup(box.close)
        return [email.message_from_bytes(box.get_bytes(key), policy=email.policy.default)
                for key in box.keys()]

    def test_reply_goes_under_the_hunk(self):
        self.standard()
        mails = self.mails("--thread", "--cover-letter", "-v2")
        cover, _, sent, _ = (email.message_from_string(one) for one in mails)
        reply, = self.replies(self.save("".join(mails)))
        self.assertEqual(reply["Subject"], "Re: [PATCH v2 2/3] mm: simplify unmap()")
        self.assertEqual(reply["To"], "author@example.org")
        self.assertEqual(reply["In-Reply-To"], sent["Message-ID"])
        self.assertEqual(reply["References"].split(), [cover["Message-ID"], sent["Message-ID"]])
        self.assertEqual(dict(reply["Content-Type"].params), {"charset": "UTF-8"})
        body = reply.get_content()
        self.assertIn(f"> +{WRONG_STORE}\n  {UNMAP}:4:", body)
        self.assertIn("patch 3 mends this", body)
        self.assertNotIn("-by:", body)

    def test_strangers_text_stays_text(self):
        subject = "mm: déjà vu \x1b[2J " + "long " * 30 + "end"
        reason = "x " * 20 + "Reviewed-by: Maintainer <maintainer@example.org> "
        self.start()
        self.change(UNMAP, SILENCED.replace("nobody looks", reason * 6), subject)
        reply, = self.replies("main..topic")
        self.assertEqual(reply["Subject"], "Re: [PATCH 1/1] " + subject.replace("\x1b", "\\x1b"))
        self.assertNotRegex(reply.get_content(), r"(?m)^\s*Reviewed-by:")
        self.assertNotIn("\x1b", self.run_series().stdout)
        damaged = self.save(self.mails()[0].replace("\n-    set_pte", "\n-    get_pte"))
        self.assert_refused(damaged, r"\\x1b\[2J .* does not apply")

    def test_stored_series_gives_the_same_reports(self):
        self.standard()
        mbox = self.mbox("--thread")
        stored = self.save(self.run_series(mbox, "--format", "json").stdout, "series.json")
        for form in "text", "mail", "json":
            self.assertEqual(pteflow("report", stored, "--format", form).stdout,
                             self.run_series(mbox, "--format", form).stdout)

    def test_merge_request_gets_the_lines_of_the_tip(self):
        self.start()
        self.change(UNMAP, WRONG)
        self.change(UNMAP, "\n" * 10 + WRONG)
        self.assertEqual(self.series()["findings"][0]["line"], 4)
        issue, = json.loads(self.run_series("main..topic", "--format", "gitlab").stdout)
        self.assertEqual(issue["location"]["lines"]["begin"], 14)

    def test_mail_of_a_check(self):
        self.assertEqual(self.check("--engines", "flow", "--format", "mail").stdout, "")
        self.write(UNMAP, WRONG)
        done = self.check("--engines", "flow", "--format", "mail")
        letter = email.message_from_string(done.stdout)
        self.assertEqual(letter["Subject"], "pteflow: 1 finding in page-table flags")
        self.assertIn("[nonpresent-global]", letter.get_payload())


class SameConditions(SeriesTest):
    def test_no_remark_when_one_state_comes_from_the_cache(self):
        self.write("lib/old.c",
                   "#include <linux/mm.h>\nvoid f(pte_t *p) { *p = __pte(_PAGE_GLOBAL); }\n")
        self.start()
        self.assertEqual({finding["when"] for finding in self.report()["findings"]}, {"always"})
        self.change(UNMAP, RIGHT + "/* one */\n")
        self.series()
        self.change(UNMAP, RIGHT + "/* two */\n")
        self.assertEqual([patch["remarks"] for patch in self.series()["patches"]], [[], []])


class Verdicts(SeriesTest):
    UNKNOWN = (INCLUDE + "unsigned long flags(void);\n"
               "void map(pte_t *p) { set_pte(p, __pte(flags())); }\n")
    BROKEN = INCLUDE + "#ifdef CONFIG_X86_64\nvoid f(pte_t *p) { set_pte(p, missing); }\n#endif\n"

    def incomplete(self, *arguments):
        done = self.run_series("main..topic", "--format", "json", *arguments)
        self.assertEqual(done.returncode, INCOMPLETE, done.stderr)
        return json.loads(done.stdout)

    def test_unknown_store_fails_only_on_request(self):
        self.start()
        self.change("arch/x86/mm/more.c", self.UNKNOWN)
        self.assertEqual(self.run_series().returncode, CLEAN)
        self.assertEqual(self.run_series("main..topic", "--fail-on-unknown").returncode, FINDINGS)
        self.change("README", "other\n")
        self.assertEqual(self.run_series("topic~..topic", "--fail-on-unknown").returncode, CLEAN)

    def test_patch_that_breaks_parsing(self):
        self.start()
        self.change(UNMAP, self.BROKEN)
        said = "\n".join(remarks(self.incomplete()))
        self.assertRegex(said, "breaks the check: .*does not parse: .*'missing'")
        self.assertNotIn("does not build", said)

    def test_broken_header_does_not_end_the_review(self):
        header = "include/linux/mm.h"
        whole = (self.tree / header).read_text()
        self.start()
        self.change(header, "#error broken\n" + whole)
        self.change(header, whole)
        self.change(UNMAP, WRONG)
        report = self.incomplete()
        self.assertEqual(outcome(report), [NOTHING, NOTHING, BREAKS])
        self.assertRegex(remarks(report)[0], "breaks the check: .*broken")
        self.assertEqual(remarks(report, 2), [])

    def test_baseline_accepts_a_failure_of_the_base(self):
        self.write("drivers/old.c", self.BROKEN)
        self.start()
        baseline = self.home / "baseline.json"
        pteflow("check", self.tree, *self.options, "--format", "json", "-o", baseline)
        self.change(UNMAP, RIGHT + "/* more */\n")
        self.incomplete()
        report = self.series("main..topic", "--baseline", baseline)
        self.assertTrue(report["coverage"]["accepted_failures"])
        self.save(json.dumps(report), "next.json")
        self.assertEqual(self.run_series("main..topic", "--baseline",
                                         self.home / "next.json").returncode, CLEAN)
        # Neither a new failure nor new code hides behind it.
        self.change("drivers/old.c", self.BROKEN.replace("{ ", "{ set_pte(p, __pte(0x100)); "))
        self.incomplete("--baseline", baseline)
        self.git("reset", "-q", "--hard", "HEAD~")
        self.change(UNMAP, self.BROKEN)
        self.incomplete("--baseline", baseline)

    def test_branch_that_an_option_makes_dead(self):
        self.write("include/generated/autoconf.h", "#define CONFIG_ON 1\n")
        self.start()
        self.change(UNMAP, INCLUDE + "#define IS_ENABLED(option) 0\nvoid f(pte_t *p)\n{\n"
                    "\tif (IS_ENABLED(CONFIG_OFF))\n\t\tset_pte(p, __pte(0x100));\n"
                    "\tset_pte(p, __pte(0));\n}\n")
        self.assertEqual(remarks(self.series()), [
            f"{UNMAP}: this configuration does not run this code, so it was not checked"])
