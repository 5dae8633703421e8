"""Drives headless Chromium."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

from harness import FINDINGS, KernelTest, Process

ARGUMENTS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update",
             "--disable-dev-shm-usage"]
DESKTOP, PHONE = (1440, 900), (390, 844)


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise FileNotFoundError(f"there is no {name} on PATH; scripts/test installs it")
    return path


class Browser:
    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        # Chromium's sandbox refuses to start as root.
        for argument in ARGUMENTS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver: Any = webdriver.Chrome(service=Service(program("chromedriver")),
                                            options=options)

    def close(self) -> None:
        self.driver.quit()

    def emulate(self, size: tuple[int, int] = DESKTOP, scheme: str = "light",
                media: str = "screen") -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "media": media, "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def open(self, page: Path, fragment: str = "") -> None:
        self.driver.get("about:blank")
        self.driver.get(page.as_uri() + fragment)

    def settle(self) -> None:
        """Waits until the page has drawn what it was last asked to."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => setTimeout(arguments[0]))")

    def all(self, selector: str) -> list[WebElement]:
        found: list[WebElement] = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return found

    def texts(self, selector: str) -> list[str]:
        """The text of each such element that is shown."""
        found: list[str] = self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((each) => each.checkVisibility()).map((each) => each.textContent)", selector)
        return found

    def click(self, selector: str) -> None:
        self.driver.find_element(By.CSS_SELECTOR, selector).click()
        self.settle()

    def press(self, keys: str) -> None:
        webdriver.ActionChains(self.driver).send_keys(keys).perform()
        self.settle()

    def trouble(self) -> list[str]:
        """The console's messages, and requests for anything but a page, since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        requests = [event["params"] for event in events
                    if event["method"] == "Network.requestWillBeSent"]
        return [entry["message"] for entry in self.driver.get_log("browser")] + [
            request["request"]["url"] for request in requests
            if not request["request"]["url"].startswith(("data:", "chrome:"))
            and not (request["type"] == "Document" and request["documentURL"].startswith("file:"))]


class PageTest(KernelTest):
    """Any message on the console, and any request, fails the test."""

    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        super().setUp()
        self.browser.emulate()

    def tearDown(self) -> None:
        self.assertEqual(self.browser.trouble(), [])

    def assert_shown(self, selector: str, *texts: str) -> None:
        self.assertEqual(self.browser.texts(selector), list(texts))

    def show(self, done: Process, fragment: str = "", status: int = FINDINGS) -> Path:
        self.assertEqual(done.returncode, status, done.stderr)
        page = self.home / "report.html"
        page.write_text(done.stdout)
        self.browser.open(page, fragment)
        return page

    def show_check(self, fragment: str = "", *options: str | Path, status: int = FINDINGS) -> Path:
        return self.show(self.check("--format", "html", *options), fragment, status)

    def assert_fits(self) -> None:
        self.assertEqual(self.browser.driver.execute_script(
            "return [...document.querySelectorAll('html, main, .pane')]"
            ".filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.tagName)"),
            [])
