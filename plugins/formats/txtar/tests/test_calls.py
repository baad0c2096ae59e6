"""What other packages' actions get from a script."""


def test_a_doubled_dollar_is_one_dollar_in_the_arguments_of_any_action(project):
    project.write("symtest.yaml", "fixtures: {m: {type: http-mock}}")
    project.write(
        "t.txtar",
        """
        fixtures m
        compare $${m.port}.txt want.txt
        -- ${m.port}.txt --
        same
        -- want.txt --
        same
        """,
    )
    assert "1 passed" in project.symtest("run").stdout


def test_after_cd_compare_reads_the_actual_file_there_and_updates_the_baseline_above(project):
    script = project.write(
        "t.txtar",
        """
        cd sub
        exec sh -c "echo wrong >out.txt"
        compare out.txt want.txt
        -- out.txt --
        right
        -- sub/keep --
        -- want.txt --
        right
        """,
    )
    assert "+wrong" in project.symtest("run", exits=1).stdout
    project.symtest("accept", "--all")
    assert script.read_text().endswith(
        "-- out.txt --\nright\n-- sub/keep --\n-- want.txt --\nwrong\n"
    )


def test_an_update_is_refused_if_an_earlier_compare_matched_that_file(project):
    text = "compare a.txt want.txt\ncompare b.txt want.txt\n-- a.txt --\n1\n-- b.txt --\n2\n-- want.txt --\n1\n"
    script = project.write("t.txtar", text)
    said = project.symtest("run", "--update-baseline", "-y", exits=1).stdout
    assert "two checks want different text in want.txt" in said
    assert script.read_text() == text


def test_var_does_not_take_the_place_of_root_or_of_a_services_port(project):
    project.write(
        "symtest.yaml",
        """
        fixtures:
          web:
            type: service
            command: [python3, -m, http.server, "${port}", -b, 127.0.0.1, -d, "${root}"]
            ready: {port: true, timeout: 20s}
        """,
    )
    project.write("page", "hello")
    project.write("t.txtar", "fixtures web\nhttp get ${web.url}/page\nresp body equals hello\n")
    assert "1 passed" in project.symtest("run", "--var=port=x", "--var=root=/nowhere").stdout
