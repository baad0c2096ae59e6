"""`symtest compare`, also installed as `compare-files`."""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

import symtest
from symtest import Command, Comparison, Context, Plugins, Session, SymtestError
from symtest_comparing import Request, infer_type, parse_pairs
from symtest_explain import inert, printable
from symtest_flags import Overrides, add_flags

from . import _output
from ._pipes import saved_if_pipes

# flag: (the type that it is for, the option that it sets, its help). A flag for another type than
# the one compared is ignored.
_FLAGS = {
    "--start-line": ("", "start_line", "from 1; a byte for binary, the first axis for h5"),
    "--end-line": ("", "end_line", "included"),
    "--start-column": ("", "start_column", "from 1; a field for csv, the second axis for h5"),
    "--end-column": ("", "end_column", "included"),
    "--encoding": ("", "encoding", "default: utf-8"),
    "--chunk-size": ("", "chunk_size", "never changes a verdict"),
    "--rtol": ("", "rtol", "relative tolerance, for any type that holds numbers"),
    "--atol": ("", "atol", "absolute tolerance, likewise"),
    "--scale-tol": ("", "scale_tol", "tolerance as a share of each field's largest value"),
    "--ulps": ("", "ulps", "tolerance in representable numbers"),
    "--norm": ("", "norm", "l1, l2 or max: judge each field as a whole"),
    "--sign": ("", "sign", "free: a field may be wholly negated"),
    "--interpolate": ("", "interpolate", "read the result at the baseline's values of this field"),
    "--csv-rtol": ("csv", "rtol", "default: 1e-5"),
    "--csv-atol": ("csv", "atol", "default: 1e-8"),
    "--csv-data-filter": ("csv", "data_filter", "such as 'abs>1e-6'"),
    "--csv-delimiter": ("csv", "delimiter", "default: a comma, or a tab for .tsv"),
    "--csv-quotechar": ("csv", "quotechar", 'default: ", or none between tabs'),
    "--json-compare-mode": ("json", "compare_mode", "exact or key-based"),
    "--json-key-field": ("json", "key_field", "members that identify a list item: a,b"),
    "--h5-rtol": ("h5", "rtol", "default: 1e-5"),
    "--h5-atol": ("h5", "atol", "default: 1e-8"),
    "--h5-data-filter": ("h5", "data_filter", "such as 'abs>1e-6'"),
    "--h5-table": ("h5", "tables", "only these datasets or groups: a,b"),
    "--h5-table-regex": ("h5", "table_regex", "only paths that match as a whole"),
    "--num-threads": ("binary", "num_threads", "has no effect"),
}
_SWITCHES = {
    "--h5-no-expand-path": ("h5", "expand_path", "leave out what is below a selected group"),
    "--h5-structure-only": ("h5", "structure_only", "names, shapes and types, but no values"),
    "--h5-show-content-diff": ("h5", "show_content_diff", "list differing elements"),
    "--similarity": ("binary", "similarity", "add a score from 0 to 1"),
}


def main() -> int:
    return symtest.main(["compare", *sys.argv[1:]])


class CompareFiles(Command):
    """Compare two files or folders.

    Exits 0 if they match, 1 if they differ, and 2 if they cannot be compared.

    examples:
      symtest compare golden.h5 out.h5 --rtol 1e-6 --ignore /meta
      symtest compare golden.csv out.csv --option key_columns=node
    """

    usage = "symtest compare BASELINE ACTUAL [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add = parser.add_argument
        add("baseline")
        add("actual")
        add("--file-type", metavar="TYPE", help="default: by the baseline's extension")
        add("--output-format", choices=("text", "json", "html"), default="text")
        add(
            "--option",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="any comparator's option",
        )
        add("--ignore", action="append", metavar="WHAT", help="a column, path or glob (repeatable)")
        add(
            "--filter", action="append", metavar="'NAME ARG...'", help="for both sides (repeatable)"
        )
        add_flags(parser, "--var", help="a variable of a pattern (repeatable)")
        add("--error-analysis", action="store_true", help="statistics over all numbers")
        add("-v", "--verbose", action="store_true", help="say which comparator is used")
        for flag, (_, key, description) in _FLAGS.items():
            add(flag, dest=flag, metavar=key.rpartition("_")[2].upper(), help=description)
        for flag, (_, key, description) in _SWITCHES.items():
            add(flag, dest=flag, action="store_const", const=key != "expand_path", help=description)

    def run(self, session: Session) -> int:
        given = session.options
        paths = Path(os.path.abspath(given.baseline)), Path(os.path.abspath(given.actual))
        request, comparison, error = None, Comparison(), None
        with Context(session) as context:
            context.variables.update(Overrides.of(session).variables)
            if sys.stderr.isatty():
                context.progress = _progress_line(context)
            try:
                session.plugins.hook.symtest_search(session=session, path=session.workspace)
                files = saved_if_pipes(paths, context)
                request = Request.of(*files, _options(paths[0], context), context, paths[0])
                if given.verbose:
                    print(f"comparing with {request.comparator!r}", file=sys.stderr)
                comparison = request.run(context)
            except SymtestError as trouble:
                error = trouble
        for warning in context.warnings:
            print(inert(f"warning: {printable(str(warning))}"), file=sys.stderr)
        if given.output_format == "json":
            print(_output.as_json(*paths, request, comparison, error))
        if error:
            raise error
        if given.output_format != "json":
            render = _output.as_html if given.output_format == "html" else _output.as_text
            print(render(*paths, comparison))
        return 0 if comparison.identical else 1


def _options(baseline: Path, context: Context) -> dict[str, Any]:
    given = context.session.options
    kind = (given.file_type or "auto").strip().lower()
    inferred = infer_type(baseline, context) if kind == "auto" else kind
    options: dict[str, Any] = {"type": kind}
    for flag, (owner, key, _) in (_FLAGS | _SWITCHES).items():
        if (value := getattr(given, flag)) is None:
            continue
        if owner in ("", inferred):
            options[key] = value
        elif inferred == "directory":
            options.setdefault("types", {}).setdefault(owner, {})[key] = value
    if given.filter:
        options["filters"] = given.filter
    if given.ignore:
        options["ignore"] = given.ignore
    return options | parse_pairs(given.option)


def _progress_line(context: Context) -> Callable[[float], None]:
    due = time.monotonic() + 0.5
    context.defer(lambda: print("\r\x1b[K", end="", file=sys.stderr, flush=True))

    def show(fraction: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due, share = time.monotonic() + 0.1, min(fraction, 1)
            print(
                f"\rcomparing {'━' * round(30 * share):─<30} {share:4.0%}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    return show
