"""The whole page, with its styles and scripts in it."""

from __future__ import annotations

import base64
import hashlib
import re
import time
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

from markupsafe import Markup

from symtest import Report, Session, Status
from symtest_explain import summary

from ._entries import Entry, entries
from ._plots import Gallery
from ._rows import listing
from ._tags import tag
from ._timeline import timeline


def page(report: Report, session: Session) -> str:
    listed, gallery = entries(report, session), Gallery(report.results)
    tests = listing(listed, session, gallery)
    styles = [_read("static/page.css")]
    scripts = [_script("address", "packing", "search", "list"), _script("keyboard")]
    if gallery.size:
        styles += [_read("uplot/uPlot.min.css"), _read("static/plots.css")]
        library = f"/*\n{_read('uplot/LICENSE')}*/\n{_read('uplot/uPlot.iife.min.js')}"
        scripts += [Markup(library), _script("charts", "curve", "map", "plots")]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_policy(scripts)),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{report.name}: {summary(report)}"),
        [tag("style", style) for style in styles],
    )
    body = tag(
        "body",
        _header(report, listed),
        tag("main", _controls(listed), tag("h2.unseen", "Tests"), tests),
        [tag("script", script) for script in scripts],
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}"


def _read(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text("utf-8"))


def _script(*modules: str) -> Markup:
    """Modules as one block, since a page that is one file has nowhere to import them from."""
    text = "".join(str(_read(f"static/{name}.js")) for name in modules)
    joined = re.sub(r"(?m)^import [^;]+;\n|^export ", "", text)
    return Markup(f'"use strict";\n{{\n{joined}}}\n')


def _policy(scripts: Sequence[str]) -> str:
    """The browser fetches nothing, and runs only our own scripts."""
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src {allowed}"


def _header(report: Report, listed: Sequence[Entry]) -> Markup:
    verdict = tag("span.passed", "Passed") if report.ok else tag("span.failed", "Failed")
    when = time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(report.started))
    return tag(
        "header",
        tag("h1", verdict, " ", report.name),
        tag("p.faint", f"{summary(report)}, started {when}"),
        [tag("p.failed", str(error)) for error in report.errors],
        timeline(listed),
    )


def _controls(listed: Sequence[Entry]) -> Markup:
    counts = Counter(entry.result.status.value for entry in listed)
    counts["flaky"] = sum(entry.is_flaky for entry in listed)
    filters = [
        tag(f"label.{name}", tag("input", type="checkbox", value=name), f"{counts[name]:,} {name}")
        for name in (*(status.value for status in Status), "flaky")
        if counts[name]
    ]
    keys = "Keys: ↑ ↓ move, Enter unfolds, / searches"
    return tag(
        "form",
        tag("input", type="search", id="search", placeholder="Search", aria_label="Search"),
        tag("div", filters, id="statuses", role="group", aria_label="Show only"),
        tag("label", tag("input", type="checkbox", id="sort"), "slowest first"),
        tag(
            "p.faint",
            tag("span", id="count", role="status"),
            tag("a", "Show all", id="reset", href="#"),
            tag("span", keys, id="keys"),
        ),
        id="controls",
        role="search",
        autocomplete="off",
    )
