import pytest

from symtest import configure
from symtest_script import ChannelOptions


def passes(context, options, **channels):
    extracted = {name: {"expected": old, "actual": new} for name, (old, new) in channels.items()}
    return configure(ChannelOptions, options).judge(extracted, context).identical


@pytest.mark.parametrize(
    "options",
    [
        {"scale_tol": 1e-3},
        {"norm": "l2", "rtol": 1e-3},
        {"channels": {"u": {"scale_tol": 1e-3}}},
        {"tolerances": {"u*": {"scale_tol": 1e-3}}},
    ],
)
def test_a_channel_is_a_field(context, options):
    assert passes(context, options, u=([1e5, 0.5], [1e5, -0.5]))
    assert not passes(context, options, u=([1e5, 0.5], [1e5, 200.0]))


def test_channels_on_other_time_steps(context):
    options, t = {"interpolate": "t"}, ([0, 1, 2], [0, 0.5, 1.5, 2])
    assert passes(context, options, t=t, u=([0, 2, 4], [0, 1, 3, 4]))
    assert not passes(context, options, t=t, u=([0, 2, 4], [0, 1, 3.5, 4]))
    assert not passes(context, options, t=([0, 2], [0, 1]), u=([1, 1], [1, 1]))
