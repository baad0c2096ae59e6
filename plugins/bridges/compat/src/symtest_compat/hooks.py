from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterable

from symtest import Comparator, Context, Session, hookimpl
from symtest_flags import Facts

from ._folders import comparators


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--plugin-dir", action="append", metavar="DIR", help="load its *_comparator.py files"
    )


@hookimpl(trylast=True)
def symtest_configure(session: Session) -> None:
    comparators(session)
    folders = session.option("plugin_dir", ())
    Facts.of(session).rerun_flags.update(f"--plugin-dir={folder}" for folder in folders)


@hookimpl
def symtest_comparator(name: str, context: Context | None) -> type[Comparator] | None:
    if context is None or (found := comparators(context.session).get(name)) is None:
        return None
    from ._adapter import adapt

    return found if issubclass(found, Comparator) else adapt(found)


@hookimpl
def symtest_names(kind: str, context: Context | None) -> Iterable[str]:
    return comparators(context.session) if context and kind == "comparator" else ()
