"""Makes pages, and uses them with real input events."""

import os
import subprocess
from pathlib import Path

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("AIVSIM_BUILD", ROOT / "build"))
HOSTILE = '<img src=x onerror=alert(1)>"&amp;.pto'


def execute(folder, program, *words, status=0, options=""):
    environment = {**os.environ, "AIVSIM_OPTIONS": options}
    done = subprocess.run(
        [BUILD / program, *map(str, words)], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def aivsim(folder, *words, status=0):
    return execute(folder, "aivsim", *words, status=status)


def add_arguments(count):
    return [f"--arg={spec}" for spec in (f"rand:f32[{count}]", f"rand:f32[{count}]", f"zero:f32[{count}]", count)]


def line_with(text, part):
    (number,) = [number for number, line in enumerate(text.splitlines(), 1) if part in line]
    return number


class Browser:
    def __init__(self, driver, width, height):
        self.driver, self.width, self.height = driver, width, height
        self.is_phone = width < 700
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": self.is_phone}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": self.is_phone})
        self.prefer("light")

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, path):
        self.driver.get("about:blank")
        self.driver.get(Path(path).as_uri())

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        """What is rendered of it."""
        return self.one(selector).get_property("innerText")

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map((one) => one.textContent)", selector)

    def rows(self, selector, kind=""):
        cells = "[...document.querySelectorAll(arguments[0])].map((row) => [...row.cells].map((c) => c.textContent))"
        return self.evaluate(cells, f"{selector} tr{kind}")

    def named(self, selector, text):
        return next(one for one in self.all(selector) if one.get_property("textContent") == text)

    def choose(self, select, text):
        Select(self.one(select) if isinstance(select, str) else select).select_by_visible_text(text)

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def focused(self):
        return self.driver.switch_to.active_element

    def box(self, element):
        return self.evaluate("arguments[0].getBoundingClientRect().toJSON()", element)

    def is_in_window(self, element):
        box = self.box(element)
        return box["height"] > 0 and box["top"] >= -1 and box["bottom"] <= self.height and box["right"] <= self.width

    def press(self, x, y):
        """With a finger on the phone, and else with the mouse. The place is in the window."""
        if self.is_phone:
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        else:
            self.mouse(("mouseMoved", x, y), ("mousePressed", x, y), ("mouseReleased", x, y))

    def mouse(self, *events):
        button = "none"
        for kind, x, y in events:
            button = "left" if kind == "mousePressed" else button
            self.driver.execute_cdp_cmd(
                "Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": button, "clickCount": 1}
            )
