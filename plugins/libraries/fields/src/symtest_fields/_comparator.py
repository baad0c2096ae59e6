from __future__ import annotations

import importlib
import math
import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from symtest import Comparator, Comparison, Context, PluginError, SymtestError
from symtest_comparing import RefinesBytes
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_numbers import FieldOptions, Pass, in_passes

from ._field import Box, Field
from ._policy import ArrayPolicy

if TYPE_CHECKING:
    from symtest_numbers.tally import Tally

Fields = dict[str, Field]
_ALWAYS_READ = 4 * 2**30
_MOST_GROWTH = 1000


@dataclass(frozen=True, kw_only=True)
class FieldComparator(FieldOptions, FileOptions, RefinesBytes, Comparator):
    """A format needs only `fields`. It is exact unless a tolerance is given."""

    compares_lines = False
    format_name: ClassVar[str] = "its format"
    """As in "out.nc cannot be read as NetCDF"."""

    ignore: tuple[str, ...] = ()
    interpolate: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.whole:
            raise SymtestError("a range does not apply to fields; leave some out with `ignore`")

    @abstractmethod
    def fields(self, path: Path, resources: ExitStack) -> Iterable[Field]:
        """All that the file holds. What must stay open while they are read goes on `resources`.

        Any exception, here or from a field's data, is reported as a fault in the file.
        """

    def paired(self, old: Fields, new: Fields, tally: Tally) -> tuple[Fields, Fields]:
        """A chance to put the elements of both sides in one order."""
        return old, new

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        from ._pairing import Pairing

        with ExitStack() as resources:
            old, new = (self._read(path, resources) for path in (baseline, actual))

            def read(current: Pass) -> Comparison:
                policy, tally = ArrayPolicy(self, self.tolerances, self.ignore), current.tally
                Pairing(*self.paired(old, new, tally), policy, tally, context).compare(
                    self.interpolate
                )
                return tally.comparison(context)

            return in_passes(read, context, analyse=self.error_analysis, survey=self.needs_survey)

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, Any]:
        from symtest_comparing.noise import cure_by_position

        return cure_by_position(self, samples, context, whole_field)

    def _read(self, path: Path, resources: ExitStack) -> Fields:
        fields: Fields = {}
        with _blaming(path, self.format_name):
            for field in self.fields(path, resources):
                name, count = field.name, 1
                while name in fields:
                    name = f"{field.name}#{(count := count + 1)}"
                if not hasattr(field.data, "dtype"):
                    raise PluginError(f"{type(self).__name__} gives no array as the field {name!r}")
                data = _Blamed(field.data, path, self.format_name)
                fields[name] = replace(field, name=name, data=data)
            size = sum(math.prod(each.shape) * each.data.dtype.itemsize for each in fields.values())
            if size > max(_ALWAYS_READ, _MOST_GROWTH * path.stat().st_size):
                raise SymtestError(
                    f"it unpacks to over {_ALWAYS_READ >> 30} GiB and over {_MOST_GROWTH:,} times"
                    " its size, which is the limit"
                )
        return fields


def whole_field(position: str) -> str:
    """For `cure_by_position`: what to ignore, if a difference concerns more than one element."""
    if position.endswith("]") or ", row " in position:
        raise SymtestError(f"{position} varies by more than rounding")
    return position


def require_library(module: str) -> Any:
    """Import a library of the extra `science`."""
    known = set(os.environ)
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise PluginError(
            f"comparing this type needs {error.name}, from the 'science' extra:"
            ' pip install "PATH_TO_SYMTEST[science]"'
        ) from None
    finally:
        # netCDF4 sets HDF5_PLUGIN_PATH, which h5py and the commands of later tests would get.
        for name in os.environ.keys() - known:
            del os.environ[name]


@contextmanager
def _blaming(path: Path, format_name: str) -> Iterator[None]:
    try:
        yield
    except PluginError:
        raise
    # Libraries answer a damaged file with errors of every kind, and some exit.
    except (Exception, SystemExit) as error:
        cause = str(error) or type(error).__name__
        if isinstance(error, KeyError):
            cause = f"{cause} is missing or unknown"
        raise SymtestError(f"{display(path)} cannot be read as {format_name}: {cause}") from None


class _Blamed:
    """Data whose errors name its file."""

    def __init__(self, data: Any, path: Path, format_name: str) -> None:
        self.shape, self.dtype = data.shape, data.dtype
        self._data = data
        self._file = path, format_name

    def __getitem__(self, box: Box) -> Any:
        with _blaming(*self._file):
            # With no index, numpy would hand out an element and not an array.
            return self._data[box or ...]
