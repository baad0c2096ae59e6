"""The parts of a test's settings that are calls of their own."""

from symtest import Action, Call, Context, PluginError, Spelling
from symtest_flags import Settings

from ._plan import Inputs
from ._surroundings import Surroundings


class CopyInputs(Action):
    prints = False

    def run(self, context: Context, call: Call) -> None:
        from ._inputs import copy_inputs

        inputs: Inputs = call.request
        if _is_first_time(call, context):
            copy_inputs(inputs._replace(patterns=_filled(call.args)), context)


class ExtendPath(Action):
    """Once the fixtures have started, `path` may name what they offer."""

    prints = False

    def run(self, context: Context, call: Call) -> None:
        if _is_first_time(call, context):
            _filled(call.args)
            folders = map(context.expand, Settings.of(context.case).path)
            Surroundings.of(context).set_path(tuple(folders))


def _is_first_time(call: Call, context: Context) -> bool:
    """A step that is retried repeats its calls."""
    done: set[object] = context.state(__name__, set)
    is_first = (key := (call.action, call.args)) not in done
    done.add(key)
    return is_first


def _filled(paths: tuple[str, ...]) -> tuple[str, ...]:
    if names := Spelling().names(" ".join(paths)):
        raise PluginError(f"${{{names[0]}}} has no value; does the test have that fixture?")
    return paths
