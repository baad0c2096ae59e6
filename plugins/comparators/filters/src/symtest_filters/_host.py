"""A program that runs one user's filter over one file: `_host.py FILTER SOURCE TARGET`."""

import os
import sys


class _Out:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def write(self, line: str | None) -> str | None:
        if line is not None:
            self.lines.append(line)
        return line

    def close(self) -> list[str]:
        return []


def main(path: str, source: str, target: str) -> None:
    sys.path.append(os.path.dirname(path))
    module = sys.modules["user_filter"] = type(sys)("user_filter")
    module.__file__ = path
    with open(path, "rb") as code:
        exec(compile(code.read(), path, "exec"), vars(module))
    own = module.Filter(out := _Out())
    with open(source, encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        for line in file:
            own.write(line.removesuffix("\n"))
    returned: list[str] | str | None = getattr(own, "close", list)()
    lines = out.lines or ([returned] if isinstance(returned, str) else returned or [])
    with open(target, "w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        file.writelines(line.removesuffix("\n") + "\n" for line in lines if line is not None)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        place = "".join([f"line {f.lineno}: " for f in frames if f.filename == sys.argv[1]][-1:])
        sys.exit(f"{place}{type(error).__name__}: {error}")
