"""The page of a study."""

import json
import re

import pytest
from browser import HOSTILE, ROOT, aivsim
from selenium.webdriver.common.keys import Keys

KERNEL = f"kernel: {ROOT}/kernels/unsqueeze.pto, args: ['zero:i32[64]']"
STUDIES = {
    "grid": f"""workloads:
  - {{name: '{HOSTILE}', op: tanh, inputs: ["rand:f32[131072]"]}}
  - {{op: abs, inputs: ["rand:f32[131072]"]}}
set: {{chip.cores: 1}}
vary: {{vector.ports: [2, 10, 1], tile: [1024, 1000000], chip.clock_mhz: [825, 1650]}}
""",
    # Time is inversely as the clock, and the kernel has no multiplication.
    "sample": f"""workloads: [{{{KERNEL}}}]
vary:
  timing.vmul.latency: [12, 4, 8]
  chip.clock_mhz: [400, 800, 1600]
  chip.start_cycles: {{from: 0, to: 1400, step: 200}}
  together: {{vector.shared_queue: [16, 64], dma.out.latency: [100, 900]}}
sample: {{points: 60, seed: 1}}
""",
    "many": f"""workloads: [{{{KERNEL}}}]
set: {{chip.cores: 1}}
vary:
  chip.clock_mhz: {{from: 500, to: 1500, step: 20}}
  chip.start_cycles: {{from: 0, to: 200, step: 10}}
""",
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    for name, text in {
        **STUDIES,
        "pipeline": (ROOT / "configs/studies/pipeline.yaml").read_text().replace("points: 600", "points: 8"),
    }.items():
        (folder / f"{name}.yaml").write_text(text)
        aivsim(folder, "sweep", f"{name}.yaml", "--out", name, status=1 if name == "grid" else 0)
    return folder


def rows_of(made, name):
    return json.loads((made / name / "results.json").read_text())["rows"]


def hold(page, key, value):
    keys = page.evaluate(
        "[...document.querySelectorAll('#held label')].map((label) => label.firstChild.textContent.trim())"
    )
    select = page.all("#held select")[keys.index(key)]
    page.choose(select, str(value))
    return select


def dots(page, key):
    return page.texts(f'[aria-label="Speed-up by {key}"] title')


def caption(page, key):
    return next(text for text in page.texts("figcaption") if text.startswith(key))


def test_a_sample_shows_what_each_key_does_with_its_uncertainty(page, made):
    page.open(made / "sample/results.html")
    for key, truths in (("chip.clock_mhz", [1, 2, 4]), ("timing.vmul.latency", [1, 1, 1])):
        drawn = [re.search(r"([\d.]+)× \(([\d.]+) to ([\d.]+)\)", title).groups() for title in dots(page, key)]
        for truth, (value, low, high) in zip(truths, drawn, strict=True):
            assert float(low) <= truth <= float(high) and float(value) == pytest.approx(truth, rel=0.06)
        assert "95% intervals" in caption(page, key) and page.all(f'[aria-label="Speed-up by {key}"] .interval')
    verdicts = {row[0]: row[-1] for row in page.rows("#effects")[1:]}
    assert list(verdicts)[:2] == ["chip.clock_mhz", "chip.start_cycles"]
    assert verdicts["chip.clock_mhz"] == "from 400 to 1600" and verdicts["timing.vmul.latency"] == "no clear effect"


def test_values_that_no_point_has_show_no_points(page, made):
    page.open(made / "sample/results.html")
    rows = rows_of(made, "sample")
    present = {(row["timing.vmul.latency"], row["chip.start_cycles"], row["vector.shared_queue"]) for row in rows}
    latency, start = next((a, b) for a in (4, 8, 12) for b in range(0, 1401, 200) if (a, b, 16) not in present)
    page.choose("#heat-y", "chip.clock_mhz")
    page.choose("#heat-x", "timing.vmul.latency")
    hold(page, "timing.vmul.latency", latency)
    assert "not what this key does" in caption(page, "chip.clock_mhz")
    assert len(dots(page, "chip.clock_mhz")) == sum(row["timing.vmul.latency"] == latency for row in rows)
    hold(page, "chip.start_cycles", start)
    hold(page, "vector.shared_queue", 16)
    for _ in ("as chosen", "after a reload"):
        assert "no such points" in caption(page, "chip.clock_mhz") and not dots(page, "chip.clock_mhz")
        assert len(page.all("figure")) == 4
        for title in dots(page, "timing.vmul.latency"):
            assert f"chip.start_cycles={start} vector.shared_queue=16 dma.out.latency=100" in title
        shown = [cell for row in page.rows("#heat") for cell in row if "µs" in cell]
        assert len(shown) == sum((row["chip.start_cycles"], row["vector.shared_queue"]) == (start, 16) for row in rows)
        page.driver.refresh()


def test_a_grid_holds_the_other_keys(page, made):
    page.open(made / "grid/results.html")
    assert page.text("#facts").startswith("24 points on ascend950-64core")
    assert HOSTILE in page.text("#best") and HOSTILE in page.text("#legend")
    assert re.search(r"vector.ports=2 .*\n(1\.[89]\d|2\.00)×", dots(page, "chip.clock_mhz")[1])
    assert page.texts('[aria-label="Speed-up by vector.ports"] .value') == ["1", "2", "10"]
    ports = hold(page, "vector.ports", 10)
    assert all("vector.ports=10" in title for title in dots(page, "chip.clock_mhz"))
    assert ports.get_property("innerText").split("\n")[2:] == ["1", "2", "10"] and page.focused() == ports
    hold(page, "tile", 1000000)
    assert "no such points ran well" in caption(page, "vector.ports")
    page.choose("#heat-x", "vector.ports")
    assert "two different keys" in page.text("#heat")


def test_selectors_are_sorted_and_the_problem_is_kept(page, made):
    page.open(made / "pipeline/results.html")
    assert page.texts("#group option") == ["rms_norm f16[32,2048] f16[2048]", "tanh f32[32768]"]
    for select in page.all("#held select"):
        values = [int(text) for text in select.get_property("innerText").split("\n")[1:]]
        assert values == sorted(values)
    assert "too few points" in page.text("#effects")
    page.choose("#group", "tanh f32[32768]")
    page.driver.refresh()
    assert page.text("#group option:checked") == "tanh f32[32768]" and "functions.cpp" in page.text("#points")


def test_the_table_shows_time_place_and_cause(page, made):
    page.open(made / "pipeline/results.html")
    page.evaluate("document.getElementById('points').scrollIntoView()")
    cells = page.all("#points tr.hot td")
    assert all(page.is_in_window(cell) for cell in ([cells[0], cells[3], cells[4]] if page.is_phone else cells))
    assert not page.evaluate(
        "[...document.querySelectorAll('#points td')].some((one) => one.scrollWidth > one.clientWidth + 1)"
    )


def test_the_table_sorts_filters_and_reaches_every_point(page, made):
    page.open(made / "many/results.html")
    rows = rows_of(made, "many")
    assert len(rows) > 1000 and page.text("#count") == f"1 to 200 of {len(rows):,} points"
    best = min(rows, key=lambda row: row["time_us"])
    assert rows.index(best) > 1000
    assert (
        page.texts("#points tr.hot td")[5:]
        == page.rows("#points")[1][5:]
        == [str(best["chip.clock_mhz"]), str(best["chip.start_cycles"])]
    )
    seen = set()
    for _ in range(6):
        seen |= {tuple(row[5:]) for row in page.rows("#points")[1:]}
        page.evaluate("document.getElementById('next').click()")
    assert len(seen) == len(rows)

    heading = page.named("#points th button", "chip.clock_mhz")
    heading.send_keys(Keys.ENTER)
    assert page.rows("#points")[1][5] == "500" and page.focused() == heading
    heading.send_keys(Keys.ENTER)
    assert page.rows("#points")[1][5] == "1500"
    page.choose('[aria-label="Filter by chip.start_cycles"]', "30")
    assert [row[5:] for row in page.rows("#points")[1:]] == [[str(clock), "30"] for clock in range(1500, 499, -20)]
    page.one("#search").send_keys("nowhere")
    assert page.text("#count") == "no such points" and len(page.rows("#points")) == 1
