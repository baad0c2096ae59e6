import pytest

from symtest_changed._footprint import Footprint
from symtest_changed._syscalls import Log

LIBRARIES = ("/py/lib/", "/py/lib/site-packages/")


@pytest.mark.parametrize(
    ("path", "is_an_input"),
    [
        ("/dev/shm/checkout/golden.txt", True),
        ("/dev/urandom", False),
        ("/dev/shm/scratch/1", False),
        ("/py/lib/site-packages/solver/golden/want.py", True),
        ("/py/lib/site-packages/numpy/version.py", False),
        ("/py/lib/json/decoder.py", False),
    ],
)
def test_a_suite_is_seen_wherever_it_lies(path, is_an_input):
    suite = ["/py/lib/site-packages/solver/tests/test_cases.yaml"]
    footprint = Footprint(["/dev/shm/scratch"], LIBRARIES, suite)
    for call in Log("/").calls([f'1 openat(AT_FDCWD</>, "{path}", O_RDONLY) = 3<{path}>\n']):
        footprint.take(call)
    assert [each.path for each in footprint.looks] == ([path] if is_an_input else [])
