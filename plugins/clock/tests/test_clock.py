import pytest

from symtest.testing import need_program


@pytest.fixture(autouse=True)
def faketime():
    need_program("faketime")


def test_a_frozen_clock_in_a_zone_serves_every_format(project):
    project.write(
        "symtest.yaml",
        "fixtures:\n  noon: {type: clock, time: 2031-07-01 12:00:00, frozen: true, timezone: Asia/Tokyo}\n",
    )
    project.write(
        "a.txtar",
        'fixtures noon\nexec sh -c "sleep 1.1; date +%F_%T_%Z; TZ=UTC date +%H"\noutput regex ^2031-07-01_12:00:00_JST\\s03$$\n',
    )
    project.write(
        "b.btest/def.yaml",
        "fixtures: [noon]\nsteps:\n  - s:\n      - run: date +%Y\n      - diff: result/transcript.s reference/transcript.s\n",
    )
    project.write("b.btest/reference/transcript.s", "2031\n")
    project.write(
        "test_cases.yaml",
        "test_cases:\n  - {name: c, fixtures: [noon], command: date, expected: {output_contains: ['2031']}}\n",
    )
    assert "3 passed" in project.symtest("run").stdout


@pytest.mark.parametrize("frozen", [True, False])
def test_python_sleeps_and_sees_time_pass_unless_frozen(project, frozen):
    project.write(
        "symtest.yaml",
        f"fixtures:\n  eve: {{type: clock, time: '1999-12-31T23:59:59Z', frozen: {frozen}, monotonic: true}}\n",
    )
    project.write(
        "a.txtar",
        f'fixtures eve\nexec python -c "import time; time.sleep(1.1); print(time.gmtime().tm_year)"\noutput equals {1999 if frozen else 2000}\n',
    )
    assert "1 passed" in project.symtest("run").stdout


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("time: soon", "expected one like"),
        ("time: 2030-01-01, timezone: europe/paris ", "did you mean 'Europe/Paris'"),
    ],
)
def test_a_bad_setting_is_named(project, options, said):
    project.write("symtest.yaml", f"fixtures:\n  c: {{type: clock, {options}}}\n")
    project.write("a.txtar", "fixtures c\nexec date\n")
    assert said in project.symtest("run", exits=2).stderr
