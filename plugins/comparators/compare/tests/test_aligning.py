"""What a failure of a text with a tolerance shows."""

ROWS = [f"{n} {n}.5\n" for n in range(1, 6)]


def printed(project, actual):
    project.write("old.txt", "".join(ROWS))
    project.write("new.txt", actual)
    return project.symtest("compare", "old.txt", "new.txt", "--rtol=1e-4", exits=1).stdout


def test_the_row_that_was_lost_is_the_one_that_is_blamed(project):
    text = printed(project, "1 1.5\n3 3.50001\n4 4.5\n5 5.5\n")
    assert "\n  -2 2.5\n" in text and "1 line differs" in text and "values differ" not in text


def test_numbers_that_differ_are_listed_beside_a_diff(project):
    text = printed(project, "1 1.5\n2 ***\n3 nan\n4 9.5\n5 5.5\n")
    assert "\n  +2 ***\n" in text and "line 4: expected 4.5, got 9.5" in text
