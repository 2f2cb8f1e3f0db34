"""Opens pages in headless Chromium, as a laptop and as a phone."""

import os
import shutil

import pytest
from browser import Browser
from selenium import webdriver
from selenium.webdriver.chrome.service import Service


@pytest.fixture(scope="session")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # No name resolves, so the pages are offline.
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost",
    ]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        yield chrome


@pytest.fixture(params=[(1280, 720), (390, 844)], ids=["laptop", "phone"])
def page(driver, request):
    browser = Browser(driver, *request.param)
    yield browser
    assert not [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]
    assert not browser.all("img"), "text became markup"
    assert browser.evaluate("document.documentElement.scrollWidth") <= browser.width, "the page scrolls sideways"
