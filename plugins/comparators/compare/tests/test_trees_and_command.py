import json


def positions(project, *args, exits):
    done = project.symtest("compare", *args, "--output-format=json", exits=exits)
    return [each["position"] for each in json.loads(done.stdout)["differences"]], done.stderr


def test_trees_differ_in_links_and_empty_folders_but_not_in_what_is_ignored(project):
    for side, target, value in (("a", "x", "1.0"), ("b", "y", "1.0001")):
        project.write(f"{side}/deep/run.tmp", side)
        project.write(f"{side}/r.json", value)
        project.write(f"{side}/latin.txt", b"\xe9")
        (project / side / "link").symlink_to(target)
    (project / "b/empty").mkdir()
    found, warnings = positions(
        project, "a", "b", "--ignore=*.tmp", "--ignore=lost", "--rtol=1e-3", exits=1
    )
    assert found == ["empty", "link"]
    assert warnings == "warning: ignore 'lost' matches nothing\n"


def test_a_third_party_option_reaches_the_command_line(project):
    source = """
        import dataclasses, symtest
        @dataclasses.dataclass
        class Size(symtest.Comparator):
            slack: int = 0
            def compare(self, baseline, actual, context):
                gap = abs(baseline.stat().st_size - actual.stat().st_size)
                return symtest.Comparison((symtest.Difference("size"),) * (gap > self.slack))
    """
    project.install("acme", source, {"comparator:size": "Size", "comparator:.sz": "Size"})
    project.write("a.sz", "1")
    project.write("b.sz", "123")
    assert positions(project, "a.sz", "b.sz", exits=1)[0] == ["size"]
    assert positions(project, "a.sz", "b.sz", "--option", "slack=2", exits=0)[0] == []
    assert (
        "did you mean 'slack'" in positions(project, "a.sz", "b.sz", "--option=slak=2", exits=2)[1]
    )


def test_markup_stays_text_in_a_page(project):
    project.write("a.txt", "one")
    project.write("b.txt", "<script>")
    assert (
        "&lt;script&gt;"
        in project.symtest("compare", "a.txt", "b.txt", "--output-format=html", exits=1).stdout
    )
