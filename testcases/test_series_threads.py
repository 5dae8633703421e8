"""Which patches of a thread or a folder are reviewed, and in what order."""

import re

from harness import WRONG
from series_harness import BREAKS, NOTHING, UNMAP, SeriesTest, notes, outcome


def adding(name: str, text: str = "new") -> str:
    return f"---\n--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+{text}\n"


def mail(name: str, subject: str, body: str | None = None, answers: str = "",
         sender: str = "author", day: int = 1) -> str:
    """Unless it is given a body, it adds a file with its name."""
    reference = f"In-Reply-To: <{answers}>\n" if answers else ""
    return (f"From mboxrd@z Thu Jan  1 00:00:00 1970\nFrom: {sender}@example.org\n"
            f"Subject: {subject}\nDate: {day} Mar 2025 12:00:00 +0100\nMessage-ID: <{name}>\n"
            f"{reference}\nText.\n{adding(name) if body is None else body}\n")


SERIES = (mail("0", "[PATCH 0/2] letters", ""), mail("a", "[PATCH 1/2] add a", answers="0"),
          mail("b", "[PATCH 2/2] add b", answers="0"))


class Threads(SeriesTest):
    def setUp(self):
        super().setUp()
        self.start()

    def assert_takes(self, names, *mails, options=()):
        report = self.series(self.save("".join(mails)), *options)
        self.assertEqual(" ".join(patch["message_id"].strip("<>") for patch in report["patches"]),
                         names)
        return notes(report)

    def test_spellings_of_a_number(self):
        for tag in ("[PATCH {} of 2]", "[PATCH{}/2]", "[v2PATCH{}/2]", "[PATCH,v2,0{}/02]",
                    "[RFC][PATCH {}/2]", "[PATCH [RFC] {}/2]", "[PATCH 5.10/5.15 {}/2]",
                    "[PATCH 32/64-bit {}/2]", "Fwd: [PATCH {}/2 net]", "[{}/2]"):
            with self.subTest(tag):
                self.assert_takes("a b", mail("b", tag.format(2) + " b"),
                                  mail("a", tag.format(1) + " a"))

    def test_spellings_of_a_version(self):
        for subject in ("[PATCHv2] add a", "[PATCH -V2] add a", "[PATCH] [v2] Add a.",
                        "[PATCH] add a (v2)", "[RFC/RFT,v2] add a"):
            with self.subTest(subject):
                self.assertIn("took v2", self.assert_takes("new", mail("new", subject),
                                                           mail("old", "[PATCH v6.12] add a")))

    def test_version_of_the_cover_letter_holds_for_its_patches(self):
        self.assert_takes("c d", mail("1", "[PATCH v2 0/2] letters", ""),
                          mail("c", "[PATCH 1/2] add a", answers="1"),
                          mail("d", "[PATCH 2/2] add d", answers="1"), *SERIES,
                          options=("--revision", "2"))

    def test_cover_letter_with_a_wrong_total(self):
        self.assert_takes("a b", SERIES[0].replace("0/2", "0/3"), *SERIES[1:])

    def test_patch_follows_a_higher_rfc(self):
        self.assert_takes("new", mail("new", "[PATCH] add a", day=9),
                          mail("old", "[RFC PATCH v3] add a"))

    def test_new_version_under_new_titles(self):
        self.assert_takes("c d", *SERIES,
                          mail("c", "[PATCH v2 1/2] bring a", adding("a"), answers="0"),
                          mail("d", "[PATCH v2 2/2] bring d", answers="c"))

    def test_patch_sent_again_without_a_version(self):
        said = self.assert_takes("new", mail("old", "[PATCH] add a"),
                                 mail("r", "Re: [PATCH] add a", "", "old", "reviewer"),
                                 mail("new", "[PATCH] add a", answers="r"))
        self.assertIn("two copies", said)

    def test_one_patch_of_a_series_is_rerolled(self):
        for subject in "[PATCH v2 1/2] add a, better", "[PATCH v2] add a":
            with self.subTest(subject):
                thread = (*SERIES, mail("new", subject, answers="a", day=2))
                self.assertIn("the others stay", self.assert_takes("new b", *thread))
                self.assert_takes("a b", *thread, options=("--revision", "1"))

    def test_higher_version_of_other_work_replaces_nothing(self):
        self.assert_takes("a b c d e", *SERIES, mail("c", "[PATCH v3] add c", answers="b"),
                          mail("d", "[PATCH v2 1/2] add d"), mail("e", "[PATCH v2 2/2] add e"))

    def test_cover_letter_alone_replaces_nothing(self):
        self.assert_takes("a c", mail("a", "[PATCH] add a"),
                          mail("0", "[PATCH v2 0/1] add c", "", answers="a"),
                          mail("c", "[PATCH v3] add c"))

    def test_patches_with_one_title(self):
        self.assert_takes("a b", mail("a", "[PATCH] fix"), mail("b", "[PATCH] fix", answers="a"))

    def test_two_series_are_not_mixed(self):
        self.assert_takes("a b c d", *SERIES[:2], mail("d", "[PATCH 2/2] d", None, "1", "other"),
                          SERIES[2], mail("c", "[PATCH 1/2] c", None, "1", "other"))

    def test_patch_beyond_the_total_or_at_zero(self):
        self.assert_takes("z a b c", mail("c", "[PATCH 3/2] add c", answers="0"), *SERIES[1:],
                          mail("z", "[PATCH 0/2] add z", "Signed-off-by: A\n" + adding("z")))

    def test_follow_up_comes_after_the_series(self):
        thread = (mail("c", "[PATCH] add c", None, "b", "reviewer"), *SERIES)
        self.assert_takes("a b c", *thread)
        said = self.assert_takes("a b", *thread, options=("--revision", "1"))
        self.assertIn('and not "[PATCH] add c"', said)

    def test_follow_up_that_fits_nowhere(self):
        thread = "".join(SERIES) + mail("c", "[PATCH] c", adding("README"), "b", "reviewer")
        self.assert_refused(self.save(thread), r"3/3 \(c\) does not apply.*--revision N takes")

    def test_alternative_is_reviewed_where_it_fits(self):
        self.change(UNMAP, WRONG)
        faulty = self.git("diff", "main")
        self.git("checkout", "-q", "main")
        harmless = re.sub(r"(?m)^\+ .*", "+    ;", faulty)
        report = self.series(self.save(
            mail("a", "[PATCH 1/2] add a") + mail("b", "[PATCH 2/2] tidy", harmless, "a")
            + mail("c", "[PATCH] tidy otherwise", faulty, "b", "reviewer")))
        self.assertEqual(outcome(report), [NOTHING, NOTHING, BREAKS])
        self.assertIn("applied to the state after patch 1", notes(report))

    def test_notices_of_robots(self):
        for subject in ("[tip: x86/mm] Add the letter A", "[tip:x86/mm] add a", "[merged] add a",
                        'Patch "add a" has been added to the 6.1-stable tree',
                        'Applied "add a" to the asoc tree', "[GIT PULL] letters",
                        "+ add-a.patch added to mm-unstable branch",
                        "[linux-next:master 12/345] a:1: warning"):
            with self.subTest(subject):
                notice = mail("n", subject, adding("a", "reworded"), "a", "robot", day=5)
                self.assertIn("skipped 1 reply", self.assert_takes("a b", *SERIES, notice))

    def test_reply_or_notice_without_its_patch_is_a_patch(self):
        self.assert_takes("a b c", mail("a", "[PATCH] add a"),
                          mail("b", '[tip: x86/mm] Revert "add a"', answers="absent"),
                          mail("c", "Re: [PATCH] other", answers="elsewhere"))

    def test_only_replies_have_diffs(self):
        self.assert_refused(self.save(mail("0", "oops", "") + mail("a", "Re: oops", answers="0")),
                            "only replies with a diff; --as-given")

    def test_mails_that_answer_each_other(self):
        self.assert_takes("b a", mail("a", "[PATCH] a", answers="b"),
                          mail("b", "[PATCH] b", answers="a"), mail("r", "Re: r", "", "r"))

    def test_unnumbered_patch_that_lost_its_diff(self):
        box = self.save(mail("a", "[PATCH] a") + mail("b", "[PATCH] b", "Signed-off-by: A\n"))
        self.assert_refused(box, r'"\[PATCH\] b" holds no diff')
        self.assertIn("holds no diff", notes(self.series(box, "--as-given")))

    def test_one_patch_of_a_series_alone(self):
        self.change("README", "1\n", "docs: one")
        self.change(UNMAP, WRONG, "mm: simplify")
        self.change("README", "2\n", "docs: two")
        _, second, third = self.mails()
        report = self.series(self.save(second))
        self.assertEqual(outcome(report), [BREAKS])
        self.assertIn('2/3] mm: simplify" came without the rest', notes(report))
        self.assert_refused(self.save(third), "sent as 3/3 and may need the patches before it")

    def test_folder_of_unrelated_patches(self):
        files = {"1.patch": mail("a", "[PATCH v2] a"), "2.txt": mail("b", "[PATCH 07/12] b"),
                 "3": mail("c", "[PATCH 1/1] c"), "3.orig": mail("x", "[PATCH] x"),
                 "10.diff": adding("d"), "README": "Apply these.\n",
                 "old/1.patch": mail("y", "[PATCH] y")}
        for name, text in files.items():
            self.save(text, f"queue/{name}")
        report = self.series(self.home / "queue")
        self.assertEqual([patch["subject"] for patch in report["patches"]],
                         ["a", "b", "c", "10.diff"])
        self.assertIn("did not read the patches in the subfolder old", notes(report))
        self.save("*** a/README\n--- b/README\n***************\n", "queue/11.patch")
        self.assert_refused(self.home / "queue", '"11.patch" holds no diff')

    def test_quilt_takes_a_patch_numbered_zero(self):
        self.save(mail("a", "[PATCH 0/3] a"), "queue/a.patch")
        self.assertEqual(outcome(self.series(self.save("a.patch\n", "queue/series"))), [NOTHING])


class Prerequisites(SeriesTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.change("README", "1\n", "docs: one")
        self.write(UNMAP, WRONG)
        self.change("README", "2\n", "mm: simplify")
        self.git("checkout", "-q", "main")
        self.second = self.git("format-patch", "--stdout", "--base=main", "topic~..topic")

    def test_missing_one_is_named(self):
        [trailer] = re.findall("prerequisite-patch-id: .*", self.second)
        self.assert_refused(self.save(self.second),
                            f"does not apply.*needs other patches first.*{trailer}")
        for other in "prerequisite-message-id: <1@example.org>", "Depends-on: series-12":
            self.assert_refused(self.save(self.second.replace(trailer, other)), other)

    def test_missing_base_is_named(self):
        text = re.sub(r"base-commit: .*\n.*", f"base-commit: {'1' * 40}", self.second)
        self.assert_refused(self.save(text), "does not apply.*the tree has no base-commit 111")

    def test_one_that_the_checkout_has_is_not_missed(self):
        self.git("checkout", "-q", "topic~")
        report = self.series(self.save(self.second))
        self.assertEqual(outcome(report), [BREAKS])
        self.assertNotIn("needs other patches", notes(report))

    def test_one_in_the_input_is_applied_to_the_base(self):
        self.git("checkout", "-q", "topic")
        report = self.series(self.save(
            self.git("format-patch", "--stdout", "--base=main", "main..topic~") + self.second))
        self.assertEqual(outcome(report), [NOTHING, BREAKS])
        self.assertNotIn("other patches", notes(report))
