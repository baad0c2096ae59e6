"""Hatch hooks that make the standard bundle out of core/ and plugins/.

Each member declares its dependencies, scripts and entry points once, in its own pyproject.toml.
A member that names `tool.symtest.extra` has its libraries put in that extra.
A member's own optional dependencies become extras of the same name.
"""

import os
import shutil
import tempfile
import tomllib
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

LINKS = ".editable"


def members(root):
    return [
        Path(root, "core"),
        *sorted(p.parent for p in Path(root).glob("plugins/*/*/pyproject.toml")),
    ]


def third_party(requirements):
    return {name for name in requirements if not name.startswith("symtest-")}


def gathered(sources, links):
    """Fewer folders that hold the same packages: most get a link in one folder.

    With each member on `sys.path`, every command of an editable install starts a quarter later.
    """
    shutil.rmtree(links, ignore_errors=True)
    links.mkdir()
    shared = [source for source in sources if (source / "symtest").is_dir()]
    for source in sources:
        for package in () if source in shared else source.glob("symtest_*"):
            (links / package.name).symlink_to(os.path.relpath(package, links))
    return [links, *shared]


class MergeMetadata(MetadataHookInterface):
    def update(self, metadata):
        libraries, scripts, groups = {}, {}, {}
        for member in members(self.root):
            manifest = tomllib.loads((member / "pyproject.toml").read_text(encoding="utf-8"))
            project = manifest["project"]
            extra = manifest.get("tool", {}).get("symtest", {}).get("extra")
            libraries.setdefault(extra, set()).update(third_party(project["dependencies"]))
            for own_extra, requirements in project.get("optional-dependencies", {}).items():
                libraries.setdefault(own_extra, set()).update(third_party(requirements))
            scripts |= project.get("scripts", {})
            for group, points in project.get("entry-points", {}).items():
                for name, target in points.items():
                    if name in groups.setdefault(group, {}):
                        raise ValueError(f"{member.name} repeats the entry point {group}:{name}")
                    groups[group][name] = f"{target} [{extra}]" if extra else target
        metadata["dependencies"] = sorted(libraries.pop(None))
        libraries["all"] = set().union(*libraries.values())
        libraries["dev"] = libraries["all"] | set(self.config["dev"])
        metadata["optional-dependencies"] = {key: sorted(names) for key, names in libraries.items()}
        metadata["scripts"] = scripts
        metadata["entry-points"] = groups


class MergeSources(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        sources = [member / "src" for member in members(self.root)]
        if version == "editable":
            paths = Path(self.scratch.name, "symtest.pth")
            folders = sources if os.name == "nt" else gathered(sources, Path(self.root, LINKS))
            paths.write_text("".join(f"{folder}\n" for folder in folders), encoding="utf-8")
            build_data["force_include_editable"] = {str(paths): paths.name}
        else:
            build_data["force_include"] = {
                str(package): package.name for source in sources for package in source.iterdir()
            }

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
