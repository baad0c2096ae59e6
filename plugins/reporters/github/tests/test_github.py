def test_a_failure_is_one_annotation_at_its_line(project):
    project.write("sub/a,b.txtar", 'exec printf "100%%\\n::warning::planted"\noutput equals 1\n')
    project.environment["GITHUB_ACTIONS"] = "false"
    assert "::error" not in project.symtest("run", exits=1).stdout
    project.environment |= {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.folder)}
    lines = project.symtest("run", "-w", "sub", exits=1).stdout.splitlines()
    (annotation,) = [line for line in lines if line.strip().startswith("::")]
    assert annotation.startswith("::error file=sub/a%2Cb.txtar,line=2,title=a%2Cb.txtar::")
    assert "100%25%0A" in annotation
    assert project.verdicts(exits=1)
