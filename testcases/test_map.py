"""pteflow map, in each of its formats."""

import json
from pathlib import Path

from browser import PHONE, PageTest
from harness import BAD_INPUT, CLEAN, FINDINGS, INCLUDE, INCOMPLETE, KernelTest, Process, pteflow
from series_harness import SeriesTest

FILE = "mm/vmemmap.c"
FILTERED = INCLUDE + """void vmemmap_fill(unsigned long address)
{
    set_pte(lookup_address(address), pfn_pte(1, PAGE_KERNEL));
}
"""
UNFILTERED = FILTERED.replace("PAGE_KERNEL", "__pgprot(__PAGE_KERNEL)")
LOCAL = FILTERED.replace("_fill", "_local").replace(
    "PAGE_KERNEL", "__pgprot(pgprot_val(PAGE_KERNEL) & ~_PAGE_GLOBAL)")
OPAQUE = "unsigned long opaque(void);\n" + FILTERED.replace("PAGE_KERNEL", "__pgprot(opaque())")
MACHINES = ["no-pti", "pti", "pti-no-pcid", "no-pge"]


class MapTest(KernelTest):
    def map(self, source: str, *options: str | Path) -> Process:
        self.write(FILE, source)
        return pteflow("map", self.tree, *self.build_options(), *options)


class Answers(MapTest):
    def row(self, source: str) -> list[str]:
        done = self.map(source, "--format", "json")
        self.assertEqual(done.returncode, CLEAN, done.stderr)
        row = json.loads(done.stdout)["areas"]["vmemmap"]
        return [row[machine] for machine in MACHINES]

    def test_answers_come_from_the_source(self):
        self.assertEqual(self.row(FILTERED), ["always", "never", "never", "never"])
        self.assertEqual(self.row(UNFILTERED), ["always", "always", "always", "never"])
        self.assertEqual(self.row(FILTERED + LOCAL), ["may", "never", "never", "never"])

    def test_what_is_not_seen_is_not_called_never(self):
        self.assertEqual(self.row(OPAQUE)[:3], ["unknown"] * 3)
        self.assertEqual(self.row(INCLUDE), ["unknown"] * 4)
        self.assertRegex(self.map(INCLUDE).stdout, r"\nvmemmap: .*\n  no store ")

    def test_text_has_the_table_and_the_stores(self):
        text = self.map(FILTERED).stdout
        self.assertRegex(text, r"\n +no-pti +pti +pti-no-pcid +no-pge\n")
        self.assertRegex(text, r"\nvmemmap +always +never +never +never\n")
        self.assertRegex(text, r"\ncpu-entry-area \* +always ")
        self.assertIn(f"  on no-pti: stores a global entry\n    {FILE}:4:5: vmemmap_fill\n"
                      "  on pti, pti-no-pcid, no-pge: stores an entry that is not global\n", text)

    def test_exit_status(self):
        self.assertEqual(self.map(UNFILTERED).returncode, CLEAN)
        self.assertEqual(self.map(UNFILTERED, "--fail-on", "warning").returncode, FINDINGS)
        self.assertEqual(self.map(FILTERED + "void f(pte_t *p) { a b }").returncode, INCOMPLETE)
        done = self.map(FILTERED, "--engines", "sparse")
        self.assertEqual((done.returncode, done.stdout), (BAD_INPUT, ""))
        self.assertIn("needs the flow engine", done.stderr)

    def test_stored_map_opens_whole(self):
        stored = self.home / "map.json"
        self.map(FILTERED, "--format", "json", "-o", stored)
        self.assertEqual(pteflow("report", stored).stdout, self.map(FILTERED).stdout)
        self.assertEqual(pteflow("report", stored, "--format", "json").stdout, stored.read_text())
        stored.write_text(stored.read_text().replace('"always"', '"often"'))
        done = pteflow("report", stored)
        self.assertEqual(done.returncode, BAD_INPUT)
        self.assertIn("often", done.stderr)


class Picture(PageTest, MapTest):
    def test_picture_agrees_with_the_json(self):
        report = json.loads(self.map(FILTERED, "--format", "json").stdout)
        self.browser.emulate(PHONE)
        self.show(self.map(FILTERED, "--format", "html"), status=CLEAN)
        from_the_top = report["map"]["areas"][::-1]
        self.assert_shown(".block", *(report["areas"][area["name"]][machine]
                                      for area in from_the_top for machine in MACHINES))
        self.assert_shown("th:has(.user) > :first-child",
                          *(area["name"] for area in from_the_top if area["user_visible"]))
        self.assert_fits()

    def test_cell_leads_to_its_stores(self):
        self.show(self.map(FILTERED, "--format", "html"), status=CLEAN)
        self.browser.click("#cell-vmemmap-no-pti")
        self.assert_shown(".decision .place", f"{FILE}:4 in vmemmap_fill()")
        self.browser.press("njk")
        self.browser.driver.refresh()
        self.assert_shown(".decision > h2", "On pti, the pages of vmemmap are never global")


class PatchByPatch(PageTest, SeriesTest):
    def test_change_is_shown_at_its_patch(self):
        self.write(FILE, FILTERED)
        self.start()
        self.change("README", "other\n")
        self.change(FILE, UNFILTERED)
        self.show(self.run_series("main..topic", "--format", "html"))
        self.assert_shown(".shift", "vmemmap on ptinever→always",
                          "vmemmap on pti-no-pcidnever→always")
        self.browser.click(".shift a")
        self.assert_shown(".block.changed", "never always", "never always")
        self.browser.click("#state-0")
        self.assert_shown("#cell-vmemmap-pti", "never")
        self.assert_shown(".block.changed")
