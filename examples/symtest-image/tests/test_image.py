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
