from PIL import Image

from symtest.testing import check_comparator, run_suite
from symtest_image import Images


def draw(path, dot):
    image = Image.new("RGB", (40, 30), "white")
    image.putpixel((7, 3), dot)
    image.save(path)
    return path


def test_the_contract(tmp_path):
    check_comparator(
        Images, draw(tmp_path / "a.png", (0, 0, 0)), draw(tmp_path / "b.png", (0, 0, 1))
    )


def test_a_tolerance_and_a_picture_in_the_report(project):
    draw(project / "got.png", (0, 9, 0)), draw(project / "want.png", (0, 0, 0))
    for name, tolerance in (("loose", 9), ("tight", 8)):
        project.write(
            f"{name}.txtar",
            f"compare ${{root}}/got.png ${{root}}/want.png type=image tolerance={tolerance}",
        )
    report = run_suite(project.folder, "--html-report=report.html", plugins={"image": Images})
    assert [result.status for result in report.results] == ["passed", "failed"]
    page = (project / "report.html").read_text()
    assert "pixel 7,3" in page and page.count('<img src="data:image/png') == 1


# The noise goes round, so each pixel varies in any three runs. Random noise might not.
PLOT = """
from PIL import Image
with open("runs", "a") as runs:
    run = runs.tell()
    runs.write(".")
image = Image.new("L", (40, 30))
image.putdata([int(open("level").read()) + (n + run) % 3 - 1 for n in range(40 * 30)])
image.save("plot.png")
"""
CASE = """
test_cases:
  - name: plot
    command: python plot.py
    expected:
      compare_files:
        - {actual: plot.png, baseline: want.png%s}
"""


def test_stabilize_finds_a_tolerance_that_hides_only_noise(project):
    project.write("plot.py", PLOT), project.write("level", "100")
    spec = project.write("test_cases.yaml", CASE % "")
    project.symtest("run", "--update-baseline", "-y")
    assert "added: tolerance 4" in project.symtest("stabilize", "--write", "--runs=3").stdout
    assert spec.read_text() == (CASE % ", tolerance: 4").lstrip()
    assert "no finding" in project.symtest("audit").stdout
    project.write("level", "110")
    project.symtest("run", exits=1)


def test_audit_finds_a_tolerance_that_passes_another_picture(project):
    project.write("plot.py", PLOT), project.write("level", "100")
    project.write("test_cases.yaml", CASE % ", tolerance: 200")
    project.symtest("run", "--update-baseline", "-y")
    said = project.symtest("audit", exits=1).stdout
    assert "test_cases.yaml:6: plot: the tolerance passes when every colour is off" in said
