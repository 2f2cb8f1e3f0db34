"""The page of `aivsim compare`."""

import pytest
from browser import HOSTILE, ROOT, add_arguments, aivsim, line_with

BEFORE = (ROOT / "kernels/add.pto").read_text()
AFTER = "// </script><img src=x>\n\n" + BEFORE.replace("pto.vadd", "pto.vdiv")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparison")
    for name, text in (("a", BEFORE), ("b", AFTER)):
        (folder / HOSTILE).write_text(text)
        aivsim(folder, "run", HOSTILE, *add_arguments(16384), f"--report={name}.json")
    aivsim(folder, "compare", "a.json", "b.json", "--html=page.html")
    return folder / "page.html"


def test_the_largest_change_leads_to_both_versions_of_its_line(page, made):
    page.open(made)
    line = line_with(BEFORE, "pto.vadd")
    assert page.text("#headline").startswith("Slower")
    link = page.one("#tables section:last-child button")
    assert link.get_property("textContent") == f"{HOSTILE}:{line + 2} (was {line})"
    link.click()
    before, after = page.all("#source tr:focus td.code")
    assert "pto.vadd" in before.text and "pto.vdiv" in after.text
    assert page.is_in_window(before) and page.is_in_window(after)
    assert (page.box(before)["top"] == page.box(after)["top"]) != page.is_phone
    assert page.texts("#source td.code.added") == [*AFTER.splitlines()[:2], AFTER.splitlines()[line + 1]]
