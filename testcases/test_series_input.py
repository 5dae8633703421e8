"""Every form of a series gives the same result, or a message that names the patch and the cause."""

import base64
import gzip
import lzma
import quopri
import shutil

from harness import WRONG
from series_harness import (BREAKS, NOTHING, STANDARD, UNMAP, SeriesTest, notes, outcome, remarks)

SEPARATOR = "From mboxrd@z Thu Jan  1 00:00:00 1970\n"
SUGGESTION = ("--- a/README\n+++ b/README\n@@ -1,3 +1,3 @@\n-one\n+ONE\n 2\n three\n")


def mail(subject: str, body: str, headers: str = "") -> str:
    return f"{SEPARATOR}From: reviewer@example.org\nSubject: {subject}\n{headers}\n{body}\n"


def encoded(text: str, encoding: str, line_end: str = "\n") -> str:
    headers, body = text.split("\n\n", 1)
    raw = body.replace("\n", line_end).encode()
    body = (base64.encodebytes(raw) if encoding == "base64" else quopri.encodestring(raw)).decode()
    return f"{headers}\nContent-Transfer-Encoding: {encoding}\n\n{body}\n"


class Forms(SeriesTest):
    def setUp(self):
        super().setUp()
        self.standard()

    def assert_standard(self, series, *arguments, **options):
        report = self.series(series, *arguments, **options)
        self.assertEqual(outcome(report), STANDARD)
        return report

    def assert_text_is_standard(self, *texts):
        return self.assert_standard(self.save("".join(texts)))

    def test_each_form_gives_the_text_of_the_range(self):
        expected = self.run_series().stdout
        self.assertIn("patch 2/3: mm: simplify unmap() (1 new, 0 fixed)", expected)
        self.assertIn("patch 3 mends this", expected)
        text = "".join(self.mails())
        for form in ["main..topic", self.save(text), self.home / "patches-0",
                     self.save(gzip.compress(text.encode()), "t.mbox.gz"),
                     self.save(lzma.compress(text.encode()), "t.mbox.xz"),
                     self.save(text, "series"), self.save("\ufeff\n" + text, "marked.mbox")]:
            with self.subTest(form):
                self.assertEqual(self.run_series(form).stdout, expected)
        self.assertEqual(self.run_series("-", input=text).stdout, expected)

    def test_subjects_without_tags(self):
        self.assert_text_is_standard(*self.mails("-k"))

    def test_report_before_and_translated_replies_after(self):
        replies = [mail(f"{word} [PATCH 1/3] docs: use a digit", SUGGESTION,
                        "In-Reply-To: <1@example.org>\n")
                   for word in ("Antw:", "Odp :", "=?UTF-8?B?5Zue5aSN77ya?=")]
        report = self.assert_text_is_standard(mail("oops in unmap", "It hangs."), *self.mails(),
                                              *replies, mail("[PATCH]", "Only a tag."))
        self.assertIn("skipped 5 replies", notes(report))

    def test_transfer_encodings(self):
        mails = self.mails()
        for encoding, line_end in [("quoted-printable", "\n"), ("base64", "\n"),
                                   ("base64", "\r\n")]:
            text = "".join(encoded(one, encoding, line_end) for one in mails)
            for saved in text, text.replace("\n", "\r\n"):
                with self.subTest(encoding=encoding, line_end=line_end, crlf=saved != text):
                    self.assert_text_is_standard(saved)

    def test_attachments(self):
        self.assert_standard(self.mbox("--attach"))

    def test_crlf_mailbox(self):
        self.assert_text_is_standard("".join(self.mails()).replace("\n", "\r\n"))

    def test_mboxrd(self):
        quoted = "\n\n>From now on Thu Jan  1 00:00:00 1970\n---\n"
        mails = [one.split("\n", 1)[1].replace("\n\n---\n", quoted) for one in self.mails()]
        self.assertIn(">From now", mails[0])
        self.assert_text_is_standard(*(SEPARATOR + one for one in mails))

    def test_stray_first_line_does_not_make_one_patch_of_all(self):
        mails = self.mails()
        self.assert_text_is_standard("saved today\n", *mails)
        self.assert_refused(self.save("".join(one.split("\n", 1)[1] for one in mails)),
                            r'runs on into "\[PATCH 2/3\]')

    def test_maildir(self):
        (self.home / "box").mkdir()
        for name, text in zip("cab", self.mails()):
            self.save(text.split("\n", 1)[1], f"box/cur/{name}:2,S")
        self.assert_standard(self.home / "box")

    def test_cover_and_replies_are_skipped(self):
        cover, *patches = self.mails("--cover-letter", "--thread")
        report = self.assert_text_is_standard(
            cover + SUGGESTION, patches[0].replace("] docs:", "] sv:"),
            mail("Re: [PATCH 1/3] docs", "Très bien", "Content-Type: text/plain; charset=odd\n"),
            mail("RE: [PATCH 1/3] docs", "Subject: [PATCH] better\n\n---\n" + SUGGESTION),
            mail("[list] Re: [PATCH 1/3] docs", SUGGESTION), *patches[1:])
        self.assertIn("skipped 3 replies", notes(report))
        self.assertIn('the diff in "[list] Re: [PATCH 1/3] docs" from reviewer@', notes(report))
        self.assertIn("the diff in the cover letter", notes(report))

    def test_out_of_order_and_duplicate(self):
        first, second, third = self.mails()
        self.assert_text_is_standard(third, first, second, first)

    def test_subject_tags(self):
        for prefix in "PATCHv3", "RFC PATCH tree v2", "RESEND PATCH", "PATCH v6.12 V2":
            with self.subTest(prefix):
                mails = self.mails(f"--subject-prefix={prefix}")
                self.assert_text_is_standard(*(one.replace("/3]", "/03]") for one in mails[::-1]))

    def test_unnumbered_patches_keep_their_order(self):
        self.assert_standard(self.mbox("--no-numbered"))

    def test_missing_patch(self):
        cover, first, _, third = self.mails("--cover-letter")
        self.assert_refused(self.save(first + third), "incomplete: 2/3 is missing")
        self.assert_refused(self.save(cover), "1/3, 2/3, 3/3 are missing")
        self.assert_refused(self.save(cover + first), "2/3, 3/3 are missing .* --as-given takes")
        self.assertEqual(outcome(self.series(self.save(cover + first), "--as-given")), [NOTHING])

    def test_versions_are_not_mixed(self):
        old, new = self.mails(), self.mails("-v2")
        thread = self.save("".join(old) + new[0] + new[2])
        self.assert_refused(thread, "v2 of the series is incomplete: 2/3 is missing")
        self.assertIn("took v1", notes(self.assert_standard(thread, "--revision", "1")))
        self.assert_refused(thread, "holds no v5", "--revision", "5")
        self.assertIn("took v2", notes(self.assert_text_is_standard(*new, old[0])))

    def test_resend_replaces_the_first_copy(self):
        first, second, third = self.mails()
        damaged = second.replace("-    set_pte", "-    get_pte")
        report = self.assert_text_is_standard(first, second.replace("[PATCH", "[RESEND PATCH"),
                                              damaged, third)
        self.assertIn("two copies", notes(report))

    def test_attached_format_patch_file(self):
        first, second, third = self.mails()
        outer = mail("[PATCH 2/3] mm: simplify unmap()",
                     f"--b\nContent-Type: text/plain\n\nAttached.\n--b\n"
                     f"Content-Type: text/x-patch\n\n{second}\n--b--",
                     'MIME-Version: 1.0\nContent-Type: multipart/mixed;\n boundary="b"\n')
        reply = outer.replace("Subject: [PATCH 2/3]", "Subject: Re: [PATCH 2/3]", 1)
        self.assert_text_is_standard(first, outer, reply.replace("~_PAGE_PRESENT", "0"), third)

    def test_several_patches_attached_to_one_mail(self):
        parts = "".join(f"--b\nContent-Type: text/x-patch\nContent-Transfer-Encoding: base64\n\n"
                        f"{base64.encodebytes(one.encode()).decode()}" for one in self.mails())
        self.assert_text_is_standard(
            mail("[PATCH] three fixes", f"--b\nContent-Type: text/plain\n\nSee.\n{parts}--b--",
                 'Message-ID: <1@example.org>\nContent-Type: multipart/mixed; boundary="b"\n'))

    def test_damaged_patch_is_named(self):
        first, second, third = self.mails()
        flowed = second.replace("\n\n", "\nContent-Type: text/plain; format=flowed\n\n", 1)
        for damaged in second[:second.index("+    set_pte")] + "\n", flowed:
            self.assert_refused(self.save(first + damaged + third),
                                r"patch 2/3 \(mm: simplify unmap\(\)\).*corrupt patch.*wrapped")
        self.assert_refused(self.save(first + second[:second.index("diff --git")] + third),
                            r"2/3\] mm: simplify unmap\(\)\" holds no diff")

    def test_patch_that_does_not_apply(self):
        mbox = self.mbox()
        self.write(UNMAP, "int other;\n")
        self.assert_refused(mbox, rf"patch 2/3 \(mm: simplify unmap\(\)\) does not apply.*{UNMAP}")
        self.git("checkout", "-qf", "topic")
        self.assert_refused(mbox, "patch 1/3 .* is already applied")

    def test_bare_diff_on_a_tree_outside_git(self):
        diff = self.git("diff", "main", "topic~")
        self.git("checkout", "-q", "main")
        shutil.rmtree(self.tree / ".git")
        plain = diff[diff.index(f"--- a/{UNMAP}"):]
        for text in (diff, diff.replace("\n", "\r\n"), diff.rstrip(), plain,
                     f"Index: {UNMAP}\n=====\n{plain}"):
            self.assertEqual(outcome(self.series(self.save(text, "fix.diff"))), [BREAKS])
        self.assert_refused("main..topic", "a range needs .* to be a git checkout")

    def test_quilt(self):
        self.save(self.git("diff", "--no-prefix", "main", "topic~2"), "quilt/z.patch")
        self.save(self.git("diff", "topic~", "topic~2"), "quilt/y")
        self.save(self.mails()[2], "quilt/x.patch")
        listing = "# order\r\nz.patch -p0 # why\r\n\r\ny -p1 -R\r\nx.patch\r\n"
        self.assert_standard(self.save(listing, "quilt/series"))
        self.assert_standard(self.home / "quilt")
        self.assert_refused(self.save(listing + "gone.patch\n", "quilt/series"),
                            "series:6: .*gone.patch: No such file")
        self.assert_refused(self.save("y -x\n", "quilt/series"), "series:1: the option is '-x'")

    def test_base_commit_is_honoured(self):
        for options in [], ["--cover-letter"]:
            mbox = self.mbox("--base=main", *options)
            self.git("checkout", "-q", "topic")
            self.assertIn("to its base-commit", notes(self.assert_standard(mbox)))

    def test_base_commit_that_cannot_be_used(self):
        text = "".join(self.mails("--base=main"))
        base = self.git("rev-parse", "main")
        report = self.assert_text_is_standard(text.replace(base, "1" * 40 + "\n"))
        self.assertIn("the tree has no base-commit 1111", notes(report))
        report = self.assert_text_is_standard(
            text.replace(base, f"{base}prerequisite-patch-id: {'2' * 40}\n"))
        self.assertIn("other patches must be put on base-commit", notes(report))

    def test_input_without_a_series(self):
        (self.home / "empty").mkdir()
        packed = gzip.compress("".join(self.mails()).encode())
        for series, message in [
                (self.home / "absent", "absent: No such file"), ("../absent", "No such file"),
                (self.home / "empty", r"holds no \*.patch"), (self.save("\n", "a"), "is empty"),
                (self.save(SUGGESTION.replace("\n", "\r"), "e"), "end in CR alone"),
                (self.save("prose\n", "b"), "holds no patch"),
                (self.save(SUGGESTION.encode("utf-16"), "c"), "UTF-16"),
                (self.save(packed[:-40], "d.gz"), "d.gz: .*unexpected end"),
                ("main..nowhere", "no commit 'nowhere'"), ("topic..main", "holds no commit")]:
            with self.subTest(series):
                self.assert_refused(series, message)


class Contents(SeriesTest):
    def test_file_with_crlf(self):
        self.write("dos.txt", "a\r\nb\r\n")
        self.start()
        self.write("dos.txt", "a\r\nc\r\n")
        self.change(UNMAP, WRONG)
        text = self.mails()[0]
        for form in text, encoded(text, "base64"):
            self.assertEqual(outcome(self.series(self.save(form))), [BREAKS])

    def test_patch_cut_between_two_files(self):
        self.start()
        self.write("README", "other\n")
        self.change(UNMAP, WRONG)
        text = self.mails()[0]
        cut = self.save(text[:text.rindex("diff --git")])
        self.assert_refused(cut, "patch 1/1 .* cut short, with 4 of the 6 changed lines")
        self.assertEqual(outcome(self.series(cut, "--as-given")), [NOTHING])

    def test_only_a_queue_applies_with_fuzz(self):
        self.write("list", "".join(f"{n}\n" for n in range(20)))
        self.start()
        self.write("list", (self.tree / "list").read_text().replace("10", "ten"))
        self.change(UNMAP, WRONG)
        text, based = self.mails()[0], self.mails("--base=main")[0]
        self.write("list", (self.tree / "list").read_text().replace("13", "moved on"))
        self.save(text, "quilt/one")
        for queue in self.save(text, "1.patch"), self.save("one\n", "quilt/series"):
            report = self.series(queue)
            self.assertEqual(outcome(report), [BREAKS])
            self.assertIn("applies only with fuzz", notes(report))
        self.assert_refused(self.save(text), "does not apply")
        self.assert_refused(self.save(based.replace("base-commit: ", "base-commit: 1"), "2.patch"),
                            "does not apply.*no base-commit")

    def test_binary_file(self):
        self.write("logo[1].bin", "\0a")
        self.start()
        self.write("logo[1].bin", "\0b")
        self.change(UNMAP, WRONG)
        report = self.series(self.mbox())
        self.assertEqual((outcome(report), remarks(report)), ([BREAKS], []))
        report = self.series(self.mbox("--no-binary"))
        self.assertEqual(outcome(report), [BREAKS])
        self.assertRegex(remarks(report)[0], r"logo\[1\].bin: was left out")

    def test_rename_to_an_unusual_name(self):
        self.start()
        name = 'arch/x86/mm/un "map" é.c'
        self.git("mv", UNMAP, name)
        self.commit("rename")
        self.change(name, WRONG)
        for series in "main..topic", self.mbox():
            report = self.series(series)
            self.assertEqual(outcome(report), [NOTHING, BREAKS])
            self.assertEqual(report["findings"][0]["file"], name)
            self.assertIn("patch 2 writes this line", str(report["findings"][0]["trace"]))

    def test_tree_in_a_subfolder_of_a_repository(self):
        (self.tree / ".git").rename(self.home / ".git")
        (self.home / ".git/info/exclude").write_text("/*\n!/linux\n")
        self.git("add", ".")
        self.git("commit", "-qm", "base")
        self.options = [*self.build_options(), "--engines", "flow"]
        self.write(UNMAP, WRONG)
        diff = self.save(self.git("diff", "--relative"))
        self.git("commit", "-qam", "break")
        self.assertEqual(outcome(self.series("HEAD~..")), [BREAKS])
        self.git("checkout", "-q", "HEAD~")
        self.assertEqual(outcome(self.series(diff)), [BREAKS])
