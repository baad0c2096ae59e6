import pytest

from symtest import NOTHING, SymtestError
from symtest_script import Script, ScriptExtract


def run(kind, context, source, **options):
    (context.folder / "judge.py").write_text(source)
    return kind(script="judge.py", **options).compare(NOTHING, NOTHING, context)


def test_an_empty_script_is_an_error(context):
    with pytest.raises(SymtestError, match=r"judge\.py is empty"):
        run(Script, context, "")


def test_a_crash_with_the_passing_exit_code_warns(context):
    assert run(Script, context, "import no_such_module", pass_exit_code=1).identical
    assert "crashed" in context.warnings[0].message


def test_a_repeated_channel_is_an_error(context):
    wrong, right = '{"expected": [1], "actual": [2]}', '{"expected": [1], "actual": [1]}'
    printed = f'{{"channels": {{"u": {wrong}, "u": {right}}}}}'
    with pytest.raises(SymtestError, match="'u' is given twice"):
        run(ScriptExtract, context, f"print({printed!r})")
