"""Starting a case's fixtures, each in its scope."""

from typing import TYPE_CHECKING, cast

from ._context import Context
from ._errors import Failed, SymtestError
from ._kinds import Fixture, Resource
from ._model import Case, FixtureSpec
from ._plugins import further_name
from ._variables import Spelling, map_texts

if TYPE_CHECKING:
    from ._session import Session


def enter_fixtures(context: Context) -> None:
    """Start those of the case's fixtures that the context lacks, outside the engine."""
    for index, spec in enumerate(context.case.fixtures):
        if spec.name not in context.resources:
            enter_fixture(context, index)


def enter_fixture(context: Context, index: int) -> None:
    """Give a test the fixture at that place in its list."""
    spec, share = context.case.fixtures[index], context.session.share_fixture
    resource = share(context.case, index) if spec.scope == "run" else _start(context, spec)
    _offer(context, spec.name, resource)
    resource.enter(context)


def start_shared(session: "Session", case: Case, index: int) -> Resource:
    """Start a run-scoped fixture once. If that fails, every test that uses it hears why."""
    spec = case.fixtures[index]

    def pass_on_warnings(context: Context) -> None:
        for warning in context.warnings:  # It has no result of its own to show them.
            session.warn(*warning)

    def start() -> Resource | SymtestError:
        context = Context(session, Case(spec.name, spec.location, (), fixtures=(spec,)))
        try:
            for earlier, other in enumerate(case.fixtures[:index]):
                if other.scope == "run":
                    _offer(context, other.name, start_shared(session, case, earlier))
            return _start(context, spec)
        except (Failed, SymtestError) as error:
            return SymtestError(str(error))
        except (Exception, SystemExit) as error:
            return session.plugins.blame("fixture", spec.type, error)
        finally:
            session.defer(lambda: pass_on_warnings(context))
            session.defer(context.close)

    key = repr(spec)  # It is another fixture if one whose values it uses is another.
    for other in reversed(case.fixtures[:index]):
        key += repr(other) if f"${{{other.name}." in key else ""
    if isinstance(started := session.shared(key, start), SymtestError):
        raise SymtestError(str(started))
    return started


def _start(context: Context, spec: FixtureSpec) -> Resource:
    plugin = context.session.plugins.find(Fixture, spec.type, context)
    config = map_texts(dict(spec.config), lambda text: Spelling().fill(text, context.variables))
    if not (configure := further_name("configure")):
        raise SymtestError("fixtures need the package symtest-options")
    return cast(Fixture, configure(plugin, config)).start(spec.name, context)


def _offer(context: Context, name: str, resource: Resource) -> None:
    context.resources[name] = resource
    context.variables |= {f"{name}.{key}": value for key, value in resource.variables().items()}
