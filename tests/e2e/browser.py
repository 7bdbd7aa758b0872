"""Headless Chromium, which contacts nothing but the pages that it is sent to, and the
dashboard as seen in it."""
import json
import os
import shutil
from urllib.parse import urlencode
from urllib.request import urlopen

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness import wait_for

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--disable-dev-shm-usage", "--no-proxy-server", "--hide-scrollbars",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# These spare each page a process of its own.
FLAGS += ["--disable-site-isolation-trials", "--disable-extensions",
          "--disable-software-rasterizer",
          "--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,"
          "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
          "OptimizationHints,AutofillServerCommunication"]


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def emulate(browser, width, height=900, dark=False):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "features": [{"name": "prefers-color-scheme", "value": "dark" if dark else "light"}]})


class Site:
    def __init__(self, bot, browser, repository=None):
        self.bot, self.browser, self.repository = bot, browser, repository

    def api(self, page, /, **query):
        with urlopen(f"{self.bot.url}/api/{page}?{urlencode(query)}") as response:
            return json.load(response)

    def open(self, page, /, **query):
        self.browser.get(f"{self.bot.url}/{page}?{urlencode(query)}")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map("
            "e => e.textContent.replace(/\\s+/g, ' ').trim())", selector)

    def leave_by(self, action):
        self.browser.execute_script("window.left = false")
        action()
        wait_for(lambda: self.browser.execute_script(
            "return window.left === undefined && document.readyState == 'complete'"), "a page")

    def follow(self, selector):
        self.leave_by(self.find(selector).click)

    def press(self, action, within="main", **fields):
        """Fills in and sends the first form that has this action's button."""
        button = self.find(f"{within} button[value={action}]")
        for name, text in fields.items():
            button.find_element(By.XPATH, f"ancestor::form/input[@name='{name}']").send_keys(text)
        self.leave_by(button.click)

    def paste(self, text):
        self.open("search")
        self.browser.execute_script("arguments[0].value = arguments[1]", self.find("textarea"),
                                    text)
        self.follow("form[method=post] button")
