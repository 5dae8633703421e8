"""The HTML report, in headless Chromium."""

import json
from pathlib import Path

from selenium.webdriver.common.keys import Keys

from browser import PHONE, PageTest
from harness import CLEAN, INCLUDE, INCOMPLETE, WRONG, WRONG_STORE, pteflow
from series_harness import UNMAP, SeriesTest

LEAK = INCLUDE + """unsigned long keep_bits(unsigned long value, unsigned long mask);
void leak(pte_t *ptep)
{
    pteval_t flags = keep_bits(__PAGE_KERNEL, ~0UL);
    set_pte(ptep, pfn_pte(1, __pgprot(flags)));
}
"""
KEEP = "unsigned long keep_bits(unsigned long value, unsigned long mask)\n{\n" \
       "    return value & mask;\n}\n"
MACRO = "#define LONG_MACRO \\\n    (1 | \\\n     2)\n"
MARKUP = "</script><img src=x onerror=alert(1)><!--<script>&amp;\"'"
LISTED, OPENED = "aside .item .place", ".summary > header"


class Overview(PageTest):
    def test_clean_tree(self):
        stores = self.report()["coverage"]["stores"]
        self.show_check(status=CLEAN)
        self.assert_shown("h1", "No findings")
        self.assert_shown(".verdicts > b", *(str(stores[verdict])
                                             for verdict in ("proved", "violated", "unknown")))
        self.browser.press("j/n")
        self.assert_shown("h1", "No findings")

    def test_incomplete_check_does_not_look_clean(self):
        self.write("mm/broken.c", INCLUDE + "void broken(pte_t *ptep) { syntax error }\n")
        self.show_check(status=INCOMPLETE)
        self.assert_shown("h1", "No findings in an incomplete check")
        self.assertIn("mm/broken.c", "".join(self.browser.texts(".alarm")))

    def test_unknown_stores_come_with_their_reason(self):
        self.write("mm/opaque.c", INCLUDE + "pte_t opaque(void);\n"
                   "void store(pte_t *ptep) { set_pte(ptep, opaque()); }\n")
        self.show_check(status=CLEAN)
        self.browser.click("details > summary")
        self.assertIn("opaque", self.browser.texts("details details > summary")[0])
        self.browser.click("details details > summary")
        self.assert_shown("details details .place", "mm/opaque.c:3 in store()")

    def test_standings_against_a_baseline(self):
        for name in "old", "fixed":
            self.write(f"mm/{name}.c", WRONG.replace("unmap", name))
        baseline = self.home / "baseline.json"
        self.check("--format", "json", "-o", baseline)
        self.write("mm/fixed.c", INCLUDE)
        self.write("mm/new.c", WRONG)
        self.show_check("", "--baseline", baseline)
        self.assert_shown("h1", "1 new finding")
        self.assert_shown("a.tile", "1warning", "1old", "1fixed")
        self.browser.click("a.tile[href*=fixed]")
        self.assert_shown(LISTED, "mm/fixed.c:4")
        self.assertIn("The entry is stored", self.browser.texts(".says"))
        self.assert_shown(".trace .line")


class Findings(PageTest):
    def setUp(self):
        super().setUp()
        self.write("mm/leak.c", LEAK)
        self.write("lib/keep.c", KEEP)
        self.write("mm/unmap.c", WRONG)

    def test_summary_says_what_is_wrong(self):
        finding = next(each for each in self.report()["findings"] if each["function"] == "unmap")
        self.show_check(f"#findings?id={finding['fingerprint']}")
        self.assertEqual(self.browser.texts("h1")[0].lower(), finding["message"].lower())
        self.assert_shown(OPENED, "mm/unmap.c:4 in unmap()")
        self.assert_shown(".entry .changed", "P0")
        self.assertIn("_PAGE_PRESENT is cleared", self.browser.texts("figcaption")[0])
        self.assert_shown(".facts .chip", *finding["when"].split(", "))
        self.assert_shown(".examples header", "Wrong", "Right")

    def test_search_and_filters(self):
        self.show_check("#findings")
        self.assert_shown(LISTED, "mm/leak.c:5", "mm/unmap.c:4")
        self.browser.press("/KEEP_bits")
        self.assert_shown(LISTED, "mm/leak.c:5")
        self.browser.press(" jkt")
        self.assert_shown(LISTED)
        self.browser.click(".empty a")
        self.browser.click("option[value=nonpresent-global]")
        self.browser.driver.refresh()
        self.assert_shown(LISTED, "mm/unmap.c:4")

    def test_trace_steps_across_files_and_its_link_survives_a_reload(self):
        trace = self.report()["findings"][0]["trace"]
        self.assertGreater(len({step["file"] for step in trace}), 1)
        self.show_check("#findings")
        for number, step in enumerate(trace, 1):
            self.browser.press("n")
            self.assert_shown(".step[aria-current] .ordinal", str(number))
            excerpt = ".excerpt:has([aria-current])"
            self.assertIn(step["file"], self.browser.texts(f"{excerpt} .place")[0])
            self.assertIn((self.tree / step["file"]).read_text().splitlines()[step["line"] - 1],
                          self.browser.texts(f"{excerpt} .marked .text"))
        self.browser.press("np")
        self.browser.driver.refresh()
        self.assert_shown(".position", f"Step {len(trace) - 1} of {len(trace)}")

    def test_keyboard_alone(self):
        self.show_check()
        self.browser.press("j")
        self.assert_shown(OPENED, "mm/leak.c:5 in leak()")
        self.browser.press("jj")
        self.assert_shown(OPENED, "mm/unmap.c:4 in unmap()")
        self.browser.press("k")
        self.assert_shown(OPENED, "mm/leak.c:5 in leak()")
        self.assert_shown(".pane:focus > article > h1", *self.browser.texts("h1"))
        self.browser.press("/" + Keys.TAB * 4 + Keys.ENTER)
        self.assert_shown(OPENED, "mm/unmap.c:4 in unmap()")
        self.browser.press("/leak" + Keys.ENTER + "n")
        self.assert_shown(".step[aria-current] .ordinal", "1")
        self.browser.press("?")
        self.assert_shown("#help h2", "Keys")

    def test_link_to_an_absent_finding_shows_no_other(self):
        self.show_check("#findings?id=0123&page=x&step=-1")
        self.assert_shown(OPENED)
        self.assertIn("no such finding", self.browser.texts(".pane")[0])

    def test_long_list_is_paged_and_holds_its_source_once(self):
        self.write("mm/unmap.c", "/* only once */\n" + "".join(
            WRONG.replace("unmap", f"unmap{number}") for number in range(60)))
        page = self.show_check("#findings?q=unmap")
        self.assertEqual(page.read_text().count("only once"), 1)
        self.assertEqual(len(self.browser.texts(LISTED)), 50)
        self.browser.press("j" * 50)
        self.assertEqual(len(self.browser.texts(LISTED)), 10)
        self.assertIn("unmap50()", self.browser.texts(OPENED)[0])

    def test_source_and_paths_stay_text(self):
        name = "mm/<img src=x> #?&.c"
        source = WRONG.replace("    set_pte", f"    /* {MARKUP} \u202e é */ set_pte")
        self.write(name, "").write_bytes(
            b"\xef\xbb\xbf" + source.replace("unmap", "odd").replace("\n", "\r\n").encode()
            + b"/* \xff */\n")
        self.show_check("#findings?q=odd")
        self.assert_shown(OPENED, f"{name}:4 in odd()")
        self.assertIn(f"{MARKUP} \\u202e é", self.browser.texts(".culprit")[0])
        self.assertRegex(self.browser.texts(".culprit mark")[0], "^(pte_val|~?_PAGE_PRESENT)$")
        self.assertEqual(self.browser.all("img"), [])

    def test_phone_shows_the_list_or_the_finding(self):
        self.browser.emulate(PHONE)
        self.show_check()
        self.assert_fits()
        self.browser.press("2")
        self.assert_shown(OPENED)
        self.browser.click("aside .item")
        self.assert_shown(LISTED)
        self.assert_shown(OPENED, "mm/leak.c:5 in leak()")
        self.assert_fits()
        self.browser.click(".back")
        self.assertEqual(len(self.browser.texts(LISTED)), 2)

    def test_dark_follows_the_system_and_paper_is_white(self):
        def brightness():
            colour = self.browser.all("body")[0].value_of_css_property("background-color")
            return int(colour.split("(")[1].split(",")[0])

        self.browser.emulate(scheme="dark")
        self.show_check("#findings")
        self.assertLess(brightness(), 64)
        self.browser.press("t")
        self.assertGreater(brightness(), 192)
        self.browser.press("t")
        self.browser.emulate(scheme="dark", media="print")
        self.assertEqual(brightness(), 255)
        self.assert_shown("aside, button")
        self.assert_shown(OPENED, "mm/leak.c:5 in leak()")


class Stored(PageTest):
    """What only some engines and commands give, through a stored report."""

    def setUp(self):
        super().setUp()
        self.write("mm/unmap.c", WRONG + MACRO + "int after;\n")
        self.stored = self.report()
        self.finding = self.stored["findings"][0]

    def show_stored(self, *options: str | Path) -> None:
        path = self.home / "stored.json"
        path.write_text(json.dumps(self.stored))
        self.show(pteflow("report", path, "--format", "html", *options), "#findings")

    def test_fix_macros_and_the_entry_at_each_step(self):
        self.finding.update(
            flag="G", macros=[{"file": "mm/unmap.c", "line": 6, "column": 9, "text": "LONG_MACRO"}],
            diff="diff --git a/mm/unmap.c b/mm/unmap.c\n--- a/mm/unmap.c\n+++ b/mm/unmap.c\n"
                 f"@@ -4 +4 @@\n-old();\n+{MARKUP}\n")
        for step in self.finding["trace"]:
            step["entry"] = self.finding["before"]
        self.finding["trace"][-1]["entry"] = self.finding["after"]
        self.show_stored("--tree", self.tree)
        self.assert_shown(".removed .text, .added .text", "old();", MARKUP)
        self.assert_shown("figcaption p", "_PAGE_PRESENT is cleared", "_PAGE_GLOBAL stays set")
        self.assert_shown(".step .changed", "P0")
        self.assertEqual(len(self.browser.texts(".step .bits")), len(self.finding["trace"]))
        self.assert_shown(".trace + section .text", *MACRO.splitlines())

    def test_bare_finding_of_an_unknown_rule(self):
        kept = "severity", "engine", "file", "line", "fingerprint"
        self.stored["findings"] = [
            {key: self.finding[key] for key in kept} | {"rule": "constructor", "message": MARKUP}]
        self.show_stored()
        self.assert_shown("h1", MARKUP)
        self.assertIn("does not hold", self.browser.texts("article > footer")[0])
        self.browser.press("n1")
        self.assert_shown(".counts .rule", "constructor")


class Series(PageTest, SeriesTest):
    def show_series(self) -> None:
        self.show(self.run_series("main..topic", "--format", "html"))

    def test_findings_lie_beside_their_hunks(self):
        self.standard()
        self.show_series()
        self.assert_shown("aside .labels", "no new finding", "1 warning", "fixes 1")
        self.assert_shown("h1", "mm: simplify unmap()")
        self.assert_shown(".added:has(+ .comment-box) .text", WRONG_STORE.rstrip())
        self.browser.press("j")
        self.assert_shown(".removed:has(+ .comment-box) .text", WRONG_STORE.rstrip())

    def test_finding_shows_the_source_as_its_patch_left_it(self):
        self.standard()
        self.show_series()
        self.browser.click(".comment-box a")
        self.assert_shown(".culprit", WRONG_STORE.strip())
        self.assert_shown(".facts a[href*=series]", "Patch 2: mm: simplify unmap()",
                          "Patch 3: mm: clear GLOBAL again")
        self.browser.driver.back()
        self.browser.settle()
        self.assert_shown("h1", "mm: simplify unmap()")

    def test_subject_stays_text_and_a_long_diff_is_folded(self):
        self.start()
        self.write("README", "".join(f"line {number}\n" for number in range(500)))
        self.change(UNMAP, WRONG, MARKUP)
        self.browser.emulate(PHONE)
        self.show_series()
        self.browser.click("aside .item")
        self.assert_shown("h1", MARKUP)
        self.assertEqual(len(self.browser.texts(".added")), 1)
        self.browser.click("details:not([open]) > summary")
        self.assertEqual(len(self.browser.texts(".added")), 501)
        self.assert_fits()
