"""Finding plugins. Entry points are listed once, and imported only when asked for by name."""

import importlib.metadata
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

import pluggy
import stevedore

from . import _hooks, _kinds
from ._errors import PluginError, unknown
from ._hooks import hookimpl
from ._model import Call

if TYPE_CHECKING:
    from ._context import Context

API_VERSION = 2  # A plugin's `requires_api` attribute may not be higher.
_KINDS = "loader action comparator filter fixture selector reporter executor command"
KINDS: dict[str, type] = {kind: getattr(_kinds, kind.title()) for kind in _KINDS.split()}
_T = TypeVar("_T")


class Entry(NamedTuple):
    """An entry point in `symtest.KINDs`, or in `symtest.yielding.KINDs` to yield to a namesake."""

    kind: str
    point: EntryPoint

    @property
    def name(self) -> str:
        return self.point.name

    @property
    def package(self) -> str:
        return self.point.dist.name if self.point.dist else self.point.module

    @property
    def version(self) -> str:
        return self.point.dist.version if self.point.dist else ""

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r} of package {self.package}"


class MissingExtra(PluginError):
    """A plugin whose optional libraries are not installed."""


@cache
def installed() -> tuple[Entry, ...]:
    found: dict[tuple[str, str, str], Entry] = {}
    for package in importlib.metadata.distributions():
        # Parsing every package's entry points would cost more than all the rest of discovery.
        if "[symtest." in (package.read_text("entry_points.txt") or ""):
            for point in package.entry_points:
                if point.group.startswith("symtest."):
                    kind = point.group.rpartition(".")[2].removesuffix("s")
                    found.setdefault((kind, point.name, point.value), Entry(kind, point))
    return tuple(found[key] for key in sorted(found))


def _reraise(_manager: object, _point: EntryPoint, error: BaseException) -> None:
    raise error


class _Importer(stevedore.ExtensionManager[Any]):
    """Imports one entry point, bypassing stevedore's on-disk list, which can be stale."""

    def __init__(self, point: EntryPoint) -> None:
        self._point = point
        super().__init__(point.group, on_load_failure_callback=_reraise)

    def list_entry_points(self) -> list[EntryPoint]:
        return [self._point]


def load(entry: Entry) -> Any:
    """Import a plugin and check that it is what its group promises."""
    try:
        plugin = _Importer(entry.point).extensions[0].plugin
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and entry.point.extras:
            extra = entry.point.extras[0]
            needs = f'the {extra!r} extra: pip install "PATH_TO_SYMTEST[{extra}]"'
            raise MissingExtra(f"{entry.kind} {entry.name!r} needs {needs}") from error
        raise PluginError(f"{entry} failed to import: {error!r}") from error
    if (needed := getattr(plugin, "requires_api", 1)) > API_VERSION:
        raise PluginError(f"{entry} needs plugin API {needed}, but symtest has {API_VERSION}")
    base = KINDS.get(entry.kind)
    if base and not (isinstance(plugin, type) and issubclass(plugin, base)):
        raise PluginError(f"{entry} is not a subclass of symtest.{base.__name__}")
    return plugin


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        """Spares pluggy its slow look at each name that a module of hooks imports."""
        is_plain = isinstance(plugin, ModuleType | _Defaults)
        if is_plain and not hasattr(getattr(plugin, name), "symtest_impl"):
            return None
        return super().parse_hookimpl_opts(plugin, name)


class Plugins:
    """The plugins of one session. A disabled name is NAME, KIND:NAME or PACKAGE:KIND:NAME."""

    def __init__(self, disabled: Iterable[str] = (), entries: Iterable[Entry] | None = None):
        self.entries = tuple(installed() if entries is None else entries)
        self.disabled: list[str] = []
        self._enabled: dict[str, dict[str, list[Entry]]] = {}
        for entry in self.entries:
            self._enabled.setdefault(entry.kind, {}).setdefault(entry.name, []).append(entry)
        self._loaded: dict[tuple[str, str], Any] = {}
        self._provided: dict[str, dict[str, type]] = {}
        self._instances: dict[type, Any] = {}
        self._manager = _Manager("symtest")
        self._manager.add_hookspecs(_hooks)
        self._manager.register(_Defaults(self))
        self.hook = self._manager.hook
        for name in disabled:
            self.disable(name)

    def disable(self, name: str) -> None:
        *qualifiers, last = name.split(":")
        named = (entry for entry in self.entries if entry.name == last)
        if not (matches := [e for e in named if qualifiers in ([], [e.kind], [e.package, e.kind])]):
            raise PluginError(unknown("plugin", name, {entry.name for entry in self.entries}))
        self.disabled.append(name)
        for entry in filter(self.is_enabled, matches):
            self._enabled[entry.kind][last].remove(entry)
            self._loaded.pop((entry.kind, last), None)
            if entry.kind == "hook" and self._manager.has_plugin(last):
                self._manager.unregister(name=last)

    def is_enabled(self, entry: Entry) -> bool:
        return any(entry is other for other in self._enabled[entry.kind][entry.name])

    def activate(self) -> Self:
        """Register the `symtest.hooks` entry points."""
        for name in self.names("hook"):
            if not self._manager.has_plugin(name):
                self.register(self.load("hook", name), name)
        return self

    def register(self, hooks: object, name: str | None = None) -> None:
        """Add hook implementations: a module or an object with `@hookimpl` functions."""
        if self._manager.is_registered(hooks):
            return
        try:
            self._manager.register(hooks, name)
            self._manager.check_pending()
        except pluggy.PluginValidationError as error:
            self._manager.unregister(hooks)
            owner = self.describe("hook", name or type(hooks).__name__)
            raise PluginError(f"{owner} is invalid: {error}") from error

    def provide(self, name: str, plugin: type) -> None:
        """Add a class that has no entry point. It wins over an installed one of that name."""
        if not (kind := self.kind_of(plugin)):
            raise PluginError(f"{plugin.__name__} is no kind of plugin")
        self._provided.setdefault(kind, {})[name] = plugin

    @staticmethod
    def kind_of(plugin: type) -> str | None:
        return next((kind for kind, base in KINDS.items() if issubclass(plugin, base)), None)

    def names(self, kind: str, context: "Context | None" = None) -> list[str]:
        return sorted(set().union(*self.hook.symtest_names(kind=kind, context=context)))

    def entry(self, kind: str, name: str) -> Entry | None:
        if len(entries := self._claimants(kind, name)) > 1:
            packages = [entry.package for entry in entries]
            cure = f"switch one off with --disable-plugin {packages[0]}:{kind}:{name}"
            raise PluginError(f"{kind} {name!r} is provided by {' and '.join(packages)}; {cure}")
        return entries[0] if entries else None

    def _claimants(self, kind: str, name: str) -> list[Entry]:
        entries = self._enabled.get(kind, {}).get(name, [])
        return [entry for entry in entries if ".yielding." not in entry.point.group] or entries

    def load(self, kind: str, name: str) -> Any:
        """What the entry point of that name holds, or None."""
        if provided := self._provided.get(kind, {}).get(name):
            return provided
        if (kind, name) not in self._loaded and (entry := self.entry(kind, name)):
            self._loaded[kind, name] = load(entry)
        return self._loaded.get((kind, name))

    def find(self, base: type[_T], name: str, context: "Context | None" = None) -> type[_T]:
        """The class that has this name, among the plugins of a kind such as `Comparator`."""
        kind = base.__name__.lower()
        ask = getattr(self.hook, f"symtest_{kind}")
        # Each call of each test comes here, and mostly the kernel is alone in answering.
        is_alone = not ask.get_hookimpls()[1:]
        found = self.load(kind, name) if is_alone else ask(name=name, context=context)
        if found is None:
            names = [name for name in self.names(kind, context) if "." not in name]
            raise PluginError(unknown(kind, name, names))
        return found  # type: ignore[no-any-return]

    def get(self, base: type[_T], name: str, context: "Context | None" = None) -> _T:
        """The one instance of a plugin that takes no configuration."""
        if (found := self.find(base, name, context)) not in self._instances:
            try:
                self._instances[found] = found()
            except (Exception, SystemExit) as error:
                owner = self.describe(base.__name__.lower(), name)
                raise PluginError(f"{owner} could not be created: {error!r}") from error
        return self._instances[found]  # type: ignore[no-any-return]

    def all(self, base: type[_T]) -> dict[str, _T]:
        return {name: self.get(base, name) for name in self.names(base.__name__.lower())}

    def describe(self, kind: str, name: str) -> str:
        entries, local = self._claimants(kind, name), name in self._provided.get(kind, ())
        return str(entries[0]) if entries and not local else f"{kind} {name!r}"

    def blame(self, kind: str, name: str, error: BaseException) -> PluginError:
        """The error to raise for an exception that a plugin did not mean to let out."""
        return PluginError(f"{self.describe(kind, name)} crashed: {error!r}")


@cache
def further_name(name: str) -> Any:
    """What another package offers as `symtest.NAME`, or None."""
    return Plugins().load("name", name)


class _Defaults:
    """The kernel's own answers, which come after everyone else's."""

    def __init__(self, plugins: Plugins) -> None:
        self._plugins = plugins
        for kind in KINDS:
            answer = hookimpl(trylast=True)(lambda name, kind=kind: plugins.load(kind, name))
            setattr(self, f"symtest_{kind}", answer)

    @hookimpl
    def symtest_names(self, kind: str) -> list[str]:
        enabled, provided = self._plugins._enabled.get(kind, {}), self._plugins._provided
        return [*filter(enabled.get, enabled), *provided.get(kind, ())]

    @hookimpl(trylast=True)
    def symtest_perform(self, context: "Context", call: Call) -> bool:
        self._plugins.get(_kinds.Action, call.action, context).run(context, call)
        return True
