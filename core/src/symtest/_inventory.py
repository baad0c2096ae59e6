"""`symtest plugins`, the kernel's only command."""

import json
from argparse import ArgumentParser

from ._errors import PluginError
from ._kinds import Command
from ._plugins import Entry, MissingExtra, Plugins, load
from ._session import Session


class ListPlugins(Command):
    """List the installed plugins, and import each to see that it works.

    examples:
      symtest plugins
      symtest plugins --output-format json
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("--output-format", choices=("text", "json"), default="text")

    def run(self, session: Session) -> int:
        rows = [_inspect(entry, session.plugins) for entry in session.plugins.entries]
        if session.options.output_format == "json":
            print(json.dumps(rows, indent=2))
        else:
            columns = ("kind", "name", "package", "version", "status")
            widths = {key: max((len(row[key] or "") for row in rows), default=0) for key in columns}
            for row in rows:
                cells = [(row[key] or "").ljust(widths[key]) for key in columns]
                print("  ".join([*cells, row["error"] or ""]).rstrip())
        return int(any(row["status"] == "broken" for row in rows))


def _inspect(entry: Entry, plugins: Plugins) -> dict[str, str | None]:
    status, message = "ok", None
    try:
        if not plugins.is_enabled(entry):
            status = "disabled"
        elif plugins.entry(entry.kind, entry.name) and entry.kind == "hook":
            plugins.register(load(entry), entry.name)
        else:
            load(entry)
    except PluginError as error:
        status, message = "unavailable" if isinstance(error, MissingExtra) else "broken", str(error)
    fields = {key: getattr(entry, key) for key in ("kind", "name", "package", "version")}
    return fields | {"status": status, "error": message}
