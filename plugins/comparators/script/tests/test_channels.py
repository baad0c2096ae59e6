import pytest

from symtest import SymtestError, configure
from symtest_script import ChannelOptions


def test_a_mismatch_is_located_within_its_channel(context):
    options = configure(ChannelOptions, {"channels": {"loose": {"atol": 1}}})
    pair = {"expected": [[1, 2], [3, 4]], "actual": [[1, 2], [3.5, 4]]}
    found = options.judge({"loose": pair, "tight": pair}, context)
    assert [each.position for each in found.differences] == ["tight[1][0]"]


@pytest.mark.parametrize("actual", [[[1, 2]], [1, [2]], ["1", "2"], [True, False], None])
def test_values_that_cannot_be_paired_fail(context, actual):
    found = ChannelOptions().judge({"c": {"expected": [1, 2], "actual": actual}}, context)
    assert found.differences[0].kind == "channel_error"


def test_no_channels_is_an_error(context):
    with pytest.raises(SymtestError, match="no channels"):
        ChannelOptions().judge({}, context)


def test_a_boolean_among_numbers_fails(context):
    found = ChannelOptions().judge({"c": {"expected": [[1, 2]], "actual": [[True, 2]]}}, context)
    assert found.differences[0].kind == "channel_error"


def test_a_default_that_decides_is_named(context):
    channel = {"expected": [1.6e-19], "actual": [-9.9e-9]}
    assert ChannelOptions(rtol=1e-12).judge({"q": channel}, context).identical
    assert "q[0] is beyond rtol 1e-12" in context.warnings[0].message
