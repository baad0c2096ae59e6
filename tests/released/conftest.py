from pathlib import Path

import pytest

RELEASES = sorted(path for path in Path(__file__).parent.glob("[0-9]*") if path.is_dir())
assert RELEASES, "no release is recorded"


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    """The folder that record.py wrote for a release."""
    return request.param
