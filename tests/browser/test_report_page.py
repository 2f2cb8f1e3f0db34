"""The report of a run."""

import json
import re

import pytest
from browser import HOSTILE, ROOT, add_arguments, aivsim, execute, line_with
from selenium.webdriver.common.keys import Keys

ADD = (ROOT / "kernels/add.pto").read_text()
LONG_COMMENT = "// </script><img src=x><!-- " + "a long remark " * 20 + "ends here"
STEPS = {
    "load.h": """template <class T>
__aicore__ inline void load(const LocalTensor<T>& tile, const GlobalTensor<T>& whole) {
  DataCopy(tile, whole, 4096);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
}
""",
    "store.h": """template <class T>
__aicore__ inline void store(const GlobalTensor<T>& whole, const LocalTensor<T>& tile) {
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  DataCopy(whole, tile, 4096);
}
""",
    "library/powers.h": """template <class T>
__aicore__ inline void twice_exp(const LocalTensor<T>& tile) {
  for (int i = 0; i < 40; ++i) {
    Exp(tile, tile, 4096);
    PipeBarrier<PIPE_V>();
  }
}
""",
    "k.asc": """#include "kernel_operator.h"
#include "acl/acl.h"
using namespace AscendC;
#include <powers.h>
#include "load.h"
#include "store.h"

__global__ __vector__ void steps(__gm__ float* data, int divisor) {
  GlobalTensor<float> whole;
  whole.SetGlobalBuffer(data);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 4096);
  load(tile, whole);
  twice_exp(tile);  // The library's cycles come here.
  if (divisor == 0) __builtin_trap();
  store(whole, tile);
}

int main(int count, char**) {
  void* data = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(&data, 16384, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, 16384, 0, 16384);
  steps<<<1>>>(static_cast<float*>(data), 2 - count);
  aclrtSynchronizeDevice();
  aclrtFree(data);
  aclFinalize();
}
""",
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")

    def report(name, text, *words, status=0, file="k.pto"):
        (folder / file).write_text(text)
        aivsim(folder, "run", file, *words, f"--html={name}.html", f"--report={name}.json", status=status)

    commented = re.sub(r"%sum = pto.vadd .*", lambda found: f"{found[0]} {LONG_COMMENT}", ADD)
    report(
        "wide", commented, "--blocks=64", *add_arguments(1 << 21), "--timeline=t.json", "--trace-cores=0", file=HOSTILE
    )
    report("address", ADD, *add_arguments(64)[:3], "--arg=4000", status=1)
    report("deadlock", ADD.replace('pto.set_flag_dyn["PIPE_MTE2", "PIPE_V", %slot]', ""), *add_arguments(64), status=1)
    report(
        "race", re.sub(r'.*_flag_dyn\["PIPE_V", "PIPE_MTE3".*', "", ADD), *add_arguments(64), "--no-timing", status=1
    )
    execute(folder, "decoder-layer", 32, options="--html=layer.html --report=layer.json")

    for name, text in STEPS.items():
        (folder / "project/src" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "project/src" / name).write_text(text)
    execute(folder / "project", "aivsim-c++", "-Isrc/library", "src/k.asc", "-o", "steps")
    (folder / "src").mkdir()
    (folder / "src/k.asc").write_text("an impostor\n" * 30)
    execute(folder, folder / "project/steps", options="--html=steps.html")
    execute(folder, folder / "project/steps", "trap", options="--html=trap.html")
    (folder / "project/src/k.asc").write_text("// An edit.\n" + STEPS["k.asc"])
    execute(folder, folder / "project/steps", options="--html=edited.html")
    return folder


def numbers_in(text):
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]


def focused_line(page):
    assert page.is_in_window(page.focused())
    return int(page.evaluate("document.activeElement.cells[6].textContent"))


def marked_lines(page):
    return [int(row[6]) for row in page.rows("#source", ".error")]


def timeline_box(page):
    page.evaluate("document.getElementById('timeline').scrollIntoView(), scrollBy(0, -60)")
    return page.box(page.one("#timeline"))


@pytest.mark.parametrize(
    "name, kind, line",
    [
        ("address", "out-of-bounds", line_with(ADD, "pto.mte_gm_ub %gm_x")),
        ("deadlock", "deadlock", line_with(ADD, 'pto.wait_flag_dyn["PIPE_MTE2", "PIPE_V"')),
        ("trap", "aborted", line_with(STEPS["k.asc"], "__builtin_trap")),
    ],
)
def test_a_fault_is_the_headline_and_its_figures_are_partial(page, made, name, kind, line):
    page.open(made / f"{name}.html")
    assert page.text("#sentence").startswith(f"Faulted ({kind}) at k.")
    assert "Bound by" not in page.text("body")
    assert "partial" in page.text("#partial") and "until the fault" in page.text("#facts")
    assert line in marked_lines(page)
    page.one("#sentence button").click()
    assert focused_line(page) == line


def test_a_race_marks_both_lines_even_without_timing(page, made):
    page.open(made / "race.html")
    lines = [line_with(ADD, "pto.vsts"), line_with(ADD, "pto.mte_ub_gm")]
    assert page.text("#sentence").startswith("Faulted (race)") and not page.one("#partial").is_displayed()
    assert page.text("#facts").startswith("Not timed") and not page.one("#timeline").is_displayed()
    assert marked_lines(page) == lines
    reached = []
    for link in page.all("#diagnostics button"):
        link.click()
        reached.append(focused_line(page))
    assert sorted(reached) == lines


def test_only_the_source_that_was_compiled_is_shown(page, made):
    page.open(made / "steps.html")
    assert "twice_exp(tile);" in page.text("#source tr.hot") and "impostor" not in page.texts("#source")[0]
    page.open(made / "edited.html")
    assert "is not the text that the kernel was made from" in page.text("#source summary")
    assert (
        "twice_exp(tile);" not in page.texts("#source")[0] and "DataCopy(tile, whole, 4096)" in page.texts("#source")[0]
    )


def test_an_operator_has_its_source_outside_the_checkout(page, made):
    page.open(made / "layer.html")
    file = page.text("#source summary b")
    number, code = page.evaluate("[6, 7].map((i) => document.querySelector('#source tr.hot').cells[i].textContent)")
    assert code.startswith((ROOT / file).read_text().splitlines()[int(number) - 1])


def test_the_users_hottest_file_is_open_and_library_code_is_folded(page, made):
    page.open(made / "steps.html")
    files = page.texts("#source summary b")
    assert files[0] == "src/k.asc" and sorted(files[1:]) == ["src/load.h", "src/store.h"]
    assert page.texts("#source details[open] summary b") == ["src/k.asc"]
    assert "powers.h" not in page.text("#source")
    page.one("#source tr.hot button").click()
    assert "in twice_exp (powers.h:4)" in page.text("#source")
    page.named("#hottest button", "load.h:3").click()
    assert focused_line(page) == 3


def test_source_text_is_whole(page, made):
    page.open(made / "wide.html")
    cell = next(one for one in page.all("#source td.code") if "pto.vadd %a" in one.get_property("textContent"))
    assert LONG_COMMENT in cell.get_property("textContent")
    box = page.box(cell)
    assert box["right"] <= page.width and box["width"] > 0.45 * page.width
    overflow = (
        "[...document.querySelectorAll('#source, #source td')].some((one) => one.scrollWidth > one.clientWidth + 1)"
    )
    assert not page.evaluate(overflow)


def copies_into_ub(made):
    events = json.loads((made / "t.json").read_text())["traceEvents"]
    return sorted((one["ts"], one["ts"] + one["dur"]) for one in events if one["name"] == "mte_gm_ub")


def test_a_bar_is_read_by_pressing_it_and_is_as_long_as_its_copy(page, made):
    page.open(made / "wide.html")
    cycles = json.loads((made / "wide.json").read_text())["cycles"]
    copies = copies_into_ub(made)
    # This cycle is in a copy that an earlier one overlaps.
    earlier, later = max(zip(copies, copies[1:], strict=False), key=lambda pair: pair[0][1] - pair[1][0])
    box = timeline_box(page)
    x = box["left"] + 64 + (box["width"] - 64) * (later[0] + earlier[1]) / 2 / cycles
    found = set()
    for y in range(74, 122, 6):
        page.press(x, box["top"] + y)
        if page.text("#pointed").startswith("MTE2: mte_gm_ub"):
            assert page.is_in_window(page.one("#pointed"))
            duration, start, end = numbers_in(page.text("#pointed"))[1:4]
            assert duration == end - start
            found.add((start, end))
            last = y
    assert {earlier, later} <= found <= set(copies)
    page.press(x, box["top"] + last)
    page.one("#pointed button").click()
    assert "pto.mte_gm_ub" in ADD.splitlines()[focused_line(page) - 1]


def test_the_keyboard_goes_from_bar_to_bar_and_to_the_line(page, made):
    page.open(made / "wide.html")
    timeline_box(page)
    page.evaluate("document.getElementById('timeline').focus({preventScroll: true})")
    page.keys(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_DOWN)
    assert tuple(numbers_in(page.text("#pointed"))[2:4]) == copies_into_ub(made)[0]
    page.keys(Keys.ARROW_RIGHT)
    assert tuple(numbers_in(page.text("#pointed"))[2:4]) == copies_into_ub(made)[1]
    assert page.is_in_window(page.one("#pointed"))
    page.keys(Keys.ENTER)
    assert focused_line(page) == line_with(ADD, "pto.mte_gm_ub %gm_y")


def test_the_timeline_zooms_pans_and_opens_a_core(page, made):
    page.open(made / "wide.html")
    cycles = json.loads((made / "wide.json").read_text())["cycles"]
    assert numbers_in(page.text("#range")) == [0, cycles]
    page.one("#zoom-in").click()
    start, end = numbers_in(page.text("#range"))
    assert end - start == pytest.approx(cycles / 2, abs=1)
    box = timeline_box(page)
    y = box["top"] + 30
    page.mouse(("mousePressed", 300, y), ("mouseMoved", 250, y), ("mouseReleased", 250, y))
    assert numbers_in(page.text("#range"))[0] - start == pytest.approx(50 / (box["width"] - 64) * cycles / 2, abs=2)
    page.evaluate("document.getElementById('timeline').scrollIntoView(false)")
    page.press(200, page.box(page.one("#timeline"))["bottom"] - 10)
    assert page.one("#core").get_property("selectedIndex") == 63
    assert "--trace-cores 63 --trace-cycles" in page.text("#dropped")


def test_choosing_an_operator_moves_the_timeline_and_is_kept(page, made):
    page.open(made / "layer.html")
    launches = json.loads((made / "layer.json").read_text())["launches"]
    for button in page.all("#kernels button"):
        button.send_keys(Keys.ENTER)
        name = button.get_property("textContent")
        assert page.focused() == button and page.text("#title") == name
        longest = max(
            (one for one in launches if f"{one['operator']} {one['operands']}" == name), key=lambda one: one["cycles"]
        )
        start = sum(one["cycles"] for one in launches[: launches.index(longest)])
        assert numbers_in(page.text("#range")) == [0, longest["cycles"], start]
        page.one("#zoom-instructions").click()
        page.one("#timeline").send_keys(*[Keys.ARROW_DOWN] * 7)
        assert page.text("#pointed").startswith("RVECEX: ")
    page.driver.refresh()
    assert page.text("#title") == name and page.text('#kernels [aria-pressed="true"]') == name
    page.one("#all-launches").click()
    assert numbers_in(page.text("#range")) == [0, sum(one["cycles"] for one in launches)]


def test_the_advised_flags_show_what_is_in_view_and_others_say_why_not(page, made, tmp_path):
    page.open(made / "layer.html")
    page.choose("#core", "core 31")
    assert page.one("#zoom-instructions").get_property("disabled")
    flags = page.text("#dropped").split("run again with ")[1]
    execute(tmp_path, "decoder-layer", 32, options=f"--html=again.html {flags}")
    page.open(tmp_path / "again.html")
    assert page.text("#core option:checked") == "core 31" and not page.one("#zoom-instructions").get_property(
        "disabled"
    )

    said = execute(tmp_path, "decoder-layer", 32, options="--html=late.html --trace-cycles 900000:990000")
    assert "--trace-cycles chooses nothing" in said
    page.open(tmp_path / "late.html")
    assert "counts from the start of each launch" in page.text("#dropped")


def test_the_hottest_lines_the_causes_and_the_other_tables(page, made):
    page.open(made / "wide.html")
    report = json.loads((made / "wide.json").read_text())
    assert page.texts("#hottest button") == [f"{HOSTILE}:{one['line']}" for one in report["lines"][:4]]
    causes = {cause for cause, cycles in report["vector_functions"][0]["causes"].items() if cycles}
    assert causes == {name for name in page.texts("#legend b") if name.islower()}
    page.one("#sentence button").click()
    assert focused_line(page) == report["bottleneck"]["line"]
    assert f"{report['core_time_us']:.3f} µs on a core" in page.text("#facts")
    assert f"{2 * (1 << 21) // 64:,} vector reads" in page.text("#banks")
    assert len(page.rows("#balance")) == 65 and page.all("#roofline circle") and "/32" in page.text("#registers")
    assert [(row[0].split()[0], row[1], row[2]) for row in page.rows("#ub")[1:]] == [
        (f"{name}_slots", hex(32768 * i), "32,768*") for i, name in enumerate("xyz")
    ]
    assert len(page.all("#ub rect")) == 3


def test_dark_mode_is_followed(page, made):
    def brightness():
        lane = "[...document.getElementById('timeline').getContext('2d').getImageData(66, 55, 1, 1).data].slice(0, 3)"
        style = "getComputedStyle(document.body)"
        paper, ink = (
            numbers_in(page.evaluate(f"{style}.{name}").replace(",", " ")) for name in ("backgroundColor", "color")
        )
        return [sum(colour) > 384 for colour in (paper, ink, page.evaluate(lane))]

    page.open(made / "wide.html")
    assert brightness() == [True, False, True]
    page.prefer("dark")
    page.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    assert brightness() == [False, True, False]
