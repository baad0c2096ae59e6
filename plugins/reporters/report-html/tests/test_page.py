"""The page as a user finds it in Chromium and in Firefox."""

import io
import json
import subprocess
from base64 import b64decode
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image

from symtest import Case, Failure, Location, Report, Result, Status
from symtest_report_html import HtmlReport
from symtest_testing import Project

pytestmark = pytest.mark.slow

HOSTILE = "</pre></script><script>document.title='owned'</script><img src=x onerror=document.title='owned'>\"'&amp;"
LONG = "a very long name, " * 5 + "and_one_word_that_is_wider_than_a_small_screen_is_wide"
FAMILY = "👨‍👩‍👧 🫨"
FLAKY = rf"""#!/bin/sh
[ -e seen ] && echo recovered && exit
touch seen
printf '\033[1;31mconnection\033[0m refused {FAMILY}\n'
exit 1
"""
TESTS = 16


def comparing(name, suffix, **options):
    check = {"actual": f"got.{suffix}", "baseline": f"want.{suffix}", **options}
    return {"name": name, "command": f"touch got.{suffix}", "expected": {"compare_files": [check]}}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """A run with a test of every kind."""
    project = Project(tmp_path_factory.mktemp("suite"))
    project.write("want.csv", "t,u\n" + "".join(f"{n / 2},{n * n}.0\n" for n in range(9)))
    project.write(
        "got.csv",
        (project / "want.csv").read_text().replace(",9.0", ",12.5").replace(",49.0", ",nan"),
    )
    np.save(project / "want.npy", field := np.ones((20, 40)))
    field[5:10, 30:] = 1.5
    np.save(project / "got.npy", field)
    project.write("want.txt", f"b {HOSTILE} old\n")
    project.write("got.txt", f"/a {HOSTILE} new\n")
    project.write("flaky.sh", FLAKY)
    passing = {"expected": {"return_code": 0}}
    cases = [
        comparing("curve", "csv", rtol=0.1, atol=0),
        comparing("field", "npy", rtol=0.1),
        comparing(HOSTILE, "txt") | {"tags": [HOSTILE]},
        {"name": "network", "command": "./flaky.sh", "retry_count": 1, **passing},
        {"name": LONG, "command": "true", "depends_on": ["curve"], **passing},
        {
            "name": "bug",
            "command": "false",
            "expected_failure": True,
            "xfail_reason": "a race",
            **passing,
        },
        {"name": "slow & 100% #1", "command": "sleep 1.5", **passing},
        *({"name": f"fine {n}", "command": f"echo word{n}", **passing} for n in range(3)),
    ]
    project.write("test_cases.json", json.dumps({"test_cases": cases}))
    for n in range(6):
        project.write(
            f"greet{n}.txtar",
            f"exec echo Hi user{n}\noutput equals file w\n-- w --\nHello user{n}\n",
        )
    project.symtest("run", ".", "--html-report=r.html", "--env=COLOUR=mauve", exits=1)
    return project / "r.html"


def the_test(key):
    return f'[data-key="test_cases.json::{key}"]'


def test_users_text_stays_text_and_nothing_is_fetched(page, browser):
    browser.open(page)
    assert "owned" not in browser.ask("document.title") and HOSTILE in browser.shown()
    assert f"/a {HOSTILE} new" in browser.each(".added")
    assert browser.ask("document.querySelectorAll('[src], link, a:not([href^=\"#\"])').length") == 0
    assert browser.ask("performance.getEntriesByType('resource').length") == 0


def test_a_test_has_an_address_that_survives_reload_and_back(page, browser):
    browser.open(page)
    name = "slow & 100% #1"
    browser.click(f"{the_test(name)} summary")
    link = browser.ask("location.hash")
    assert "test_cases.json::slow" in link
    browser.click(f"{the_test('bug')} summary")
    browser.back()
    assert name in browser.each(".test[open] .name") and "bug" not in browser.each(
        ".test[open] .name"
    )
    browser.reload()
    assert browser.ask("document.activeElement.querySelector('.name').textContent") == name
    own = browser.ask(f"document.querySelector('{the_test(name)} .rerun a').hash")
    browser.open(page, f"{own}&status=failed")
    assert name in browser.each(".test[open] .name")
    assert 0 <= browser.ask("document.activeElement.getBoundingClientRect().top") < 900
    browser.open(page, "#test=gone.txtar")
    assert browser.each("#count")[0].startswith("This run has no test gone.txtar")


def test_filters_and_searches_have_addresses(page, browser):
    browser.open(page)
    everything = browser.shown()
    browser.click("[value=flaky]")
    browser.click("[value=xfailed]")
    assert browser.shown() == ["network", "bug"]
    browser.press("/", *"race")
    assert browser.ask("location.hash") == "#status=xfailed,flaky&search=race"
    browser.reload()
    assert browser.shown() == ["bug"] and browser.each(":checked", "it.value") == [
        "xfailed",
        "flaky",
    ]
    browser.back()
    assert browser.shown() == ["network", "bug"] and browser.each("#search", "it.value") == [""]
    browser.click("#reset")
    assert browser.shown() == everything


def test_failures_with_one_cause_read_as_one(page, browser):
    browser.open(page)
    assert browser.each(".cause") == [
        "6 tests with one cause: 'Hello' became 'Hi' Show the 5 others"
    ]
    assert [name for name in browser.shown() if "greet" in name] == ["greet0.txtar"]
    browser.click(".cause a")
    assert browser.shown() == [f"greet{n}.txtar" for n in range(6)]
    browser.open(page, "#test=greet4.txtar")
    assert "greet4.txtar" in browser.each(".test[open] .name")


def test_a_search_finds_what_is_shown_and_says_where(page, browser):
    def found(search):
        browser.ask(
            f"new Promise((done) => {{ onhashchange = () => done(1); location.hash = 'search=' + encodeURIComponent({json.dumps(search)}); }})"
        )
        return browser.shown()

    browser.open(page)
    assert found('"CONNECTION refused"') == ["network"]
    assert "connection refused" in browser.each(".quote")[0]
    assert found("user4") == ["greet4.txtar"]
    assert found("word1 fine") == ["fine 1"]
    for unseen in ("31m", "copy", "x_name", "failedcurve", '"refused connection"'):
        assert found(unseen) == []


def test_tests_sort_by_time_and_the_timeline_has_an_axis(page, browser):
    browser.open(page)
    before = browser.shown()
    browser.click("#sort")
    times = browser.each(".test", "Number(it.dataset.seconds)")
    assert len(times) == TESTS and times == sorted(times, reverse=True) and times[0] >= 1.5
    browser.back()
    assert browser.shown() == before
    ticks = browser.each(".timeline .tick")
    assert ticks[0] == "0 s" and len(ticks) >= 3
    browser.click(".timeline a[href*=slow] rect")
    assert "slow & 100% #1" in browser.each(".test[open] .name")


def test_each_attempt_shows_its_output_in_colour(page, browser):
    browser.open(page, "#test=test_cases.json::network")
    test = the_test("network")
    assert browser.each(f"{test} pre") == [f"connection refused {FAMILY}\n", "recovered\n"]
    assert ["attempt 1 of 2" in each for each in browser.each(f"{test} h3")] == [True, False]
    colours = browser.each(f"{test} :is(pre, pre .bold)", "getComputedStyle(it).color")
    assert colours[0] != colours[1]


def test_a_skip_and_an_expected_failure_give_their_reasons(page, browser):
    browser.open(page, "#status=skipped,xfailed")
    assert sorted(browser.each(".note")) == [
        "expected to fail: a race",
        "skipped: it depends on 'curve', which did not pass",
    ]
    command = browser.ask("document.querySelector('[data-status=skipped] .rerun code').textContent")
    assert (
        command.endswith(' --env=COLOUR="${COLOUR:?}" --with-deps')
        and "mauve" not in page.read_text()
    )
    environment = Project(page.parent).environment | {"COLOUR": "red"}
    again = subprocess.run(
        command, shell=True, cwd=page.parent, env=environment, capture_output=True, text=True
    )
    assert "1 failed, 1 skipped" in again.stdout


def pixels(browser, selector):
    address = browser.ask(f"document.querySelector('{selector} canvas').toDataURL()")
    return np.asarray(Image.open(io.BytesIO(b64decode(address.partition(",")[2]))).convert("RGBA"))


def test_a_value_can_be_read_off_a_curve(page, browser):
    browser.open(page, "#test=test_cases.json::curve")
    test = the_test("curve")
    assert browser.each(f"{test} .key") == [
        "baseline",
        "result",
        "tolerance",
        "differs",
        "✕ NaN or no value",
    ]
    assert browser.each(f"{test} output") == [
        "row 9 (t = 3.5): baseline 49, result NaN or none; differs"
    ]
    browser.point_at(f"{test} .u-over", across=3 / 8)
    assert browser.each(f"{test} output") == [
        "row 5 (t = 1.5): baseline 9, result 12.5, error 3.5, tolerance 1.25; differs"
    ]
    browser.ask(f"document.querySelector('{test} .panels').focus()")
    browser.press("Right")
    assert browser.each(f"{test} output")[0].startswith("row 6 (t = 2): baseline 16, result 16,")
    browser.press("Shift+Right")
    assert browser.each(f"{test} output")[0].startswith("row 9 ")
    drawn = pixels(browser, test).astype(int)
    violet = (abs(drawn[..., :3] - [0x8A, 0x2B, 0xE2]).sum(axis=2) < 30) & (drawn[..., 3] > 50)
    assert 0.8 < violet.nonzero()[1].mean() / drawn.shape[1] < 0.9


def test_a_map_shows_where_a_field_differs(page, browser):
    browser.open(page, "#test=test_cases.json::field")
    figure = f"{the_test('field')} .map"
    browser.point_at(f"{figure} .u-over", across=35.5 / 40, down=7.5 / 20)
    assert browser.each(f"{figure} output") == ["axis 0 = 7, axis 1 = 35: error / tolerance 3.333"]
    browser.point_at(f"{figure} .u-over", across=5.5 / 40, down=7.5 / 20)
    assert browser.each(f"{figure} output") == ["axis 0 = 7, axis 1 = 5: matches"]
    drawn = pixels(browser, figure).astype(int)
    rows, columns = (
        (drawn[..., 0] > 200) & (drawn[..., 2] < 80) & (drawn[..., 3] == 255)
    ).nonzero()
    assert columns.min() > 0.7 * drawn.shape[1] and 0.2 < rows.mean() / drawn.shape[0] < 0.5


def test_the_list_is_one_tab_stop_and_the_arrows_move_in_it(page, browser):
    def focused():
        return browser.ask("(document.activeElement.querySelector('.name') ?? {}).textContent")

    browser.open(page, "#status=passed")
    assert (
        browser.ask(
            "[...document.querySelectorAll('.test > summary')].filter((it) => it.tabIndex === 0).length"
        )
        == 1
    )
    browser.press("/", "Down")
    assert focused() == "network"
    browser.press("End", "Up", "Enter")
    assert focused() == "fine 1" and browser.each(".test[open] .name") == ["fine 1"]
    browser.press("Tab")
    assert browser.ask("document.activeElement.textContent") == "word1\n"
    browser.press("Escape", "k")
    assert focused() == "fine 0"


def assert_usable(browser, page, width):
    browser.open(page, "#search=e", width=width, height=6000)
    browser.ask("document.querySelectorAll('.test').forEach((it) => { it.open = true; })")
    browser.settle()
    assert browser.each("canvas", "1") and browser.violations() == []
    assert browser.ask("document.documentElement.scrollWidth") <= width
    assert set(browser.each(".title", "it.scrollWidth <= it.clientWidth")) == {True}


def test_it_is_accessible_on_a_small_screen(page, browser):
    assert_usable(browser, page, 400)
    assert Image.open(io.BytesIO(browser.screenshot())).convert("L").getpixel((1, 1)) == 255


def test_it_is_accessible_in_the_dark(page, dark_browser):
    assert_usable(dark_browser, page, 1200)
    assert Image.open(io.BytesIO(dark_browser.screenshot())).convert("L").getpixel((1, 1)) < 40


def test_numbers_at_the_ends_of_a_doubles_range_are_drawn(project, browser):
    columns = {
        "vast": ("1.7e308", "-1.7e308", "1e308"),
        "tiny": ("5e-324", "1e-320", "0"),
        "close": ("9007199254740993", "9007199254740994", "9007199254740995"),
        "flat": ("0.0", "0.0", "0.0"),
        "gone": ("nan", "inf", "-inf"),
    }
    rows = [",".join(row) + "\n" for row in zip(*columns.values(), strict=True)]
    project.write("want.csv", "".join([",".join(columns), "\n", *rows]))
    project.write("got.csv", "".join([",".join(columns), "\n", *rows[1:], "1,1,1,inf,0\n"]))
    project.write(
        "test_cases.json", json.dumps({"test_cases": [comparing("ends", "csv", rtol=0, atol=0)]})
    )
    project.symtest("run", "--html-report=r.html", exits=1)
    browser.open(project / "r.html", height=4000)
    browser.ask("document.querySelectorAll('.plot').forEach((it) => { it.open = true; })")
    browser.settle()
    assert sorted(browser.each(".curve figcaption")) == sorted(columns)
    assert len(browser.each("canvas", "1")) == 2 * len(columns)


def test_five_thousand_tests_can_be_searched(context, browser):
    results = [
        Result(
            Case(f"t{n}", Location("f", n), ()),
            Status.PASSED if n % 100 else Status.FAILED,
            () if n % 100 else (Failure(f"cause{n}."),),
        )
        for n in range(5000)
    ]
    context.session.options.html_report = "r.html"
    HtmlReport().finish(context.session, Report("many", 5000, tuple(results), 0, 1))
    browser.open(context.folder / "r.html", "#search=CAUSE700.")
    assert browser.shown() == ["t700"]
    browser.open(context.folder / "r.html", "#search=f:4321")
    assert browser.shown() == ["t4321"]
    browser.click("[data-key$=t4321] summary")
    assert browser.each("[data-key$=t4321] p")[0] == "f:4321"
    key = browser.ask("new URLSearchParams(location.hash.slice(1)).get('test')")
    browser.open(context.folder / "r.html", f"#test={key}")
    assert len(browser.shown()) == 5000 and browser.each("[data-key$=t4321] p")[0] == "f:4321"
    assert 0 <= browser.ask("document.activeElement.getBoundingClientRect().top") < 450


@pytest.mark.parametrize("name", ["dist/uPlot.iife.min.js", "dist/uPlot.min.css", "LICENSE"])
def test_the_plotting_library_is_as_published(npm_file, name):
    ours = files("symtest_report_html") / "uplot" / name.removeprefix("dist/")
    assert ours.read_bytes() == npm_file(f"uplot/{name}").read_bytes()
