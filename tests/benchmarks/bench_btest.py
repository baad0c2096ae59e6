"""bfan's speed, and whether each tool passes the references that the other wrote."""

import shutil
import subprocess
import sys

from harness import target

VARIED = {
    "plain": 'run: echo "a  b" c',
    "many-lines": "run: seq 12",
    "line-ends": r'run: printf "  x \r\ny\rz\n\nlast"',
    "stderr": 'run: sh -c "echo oops >&2"',
    "both-streams": 'run: sh -c "echo one; sleep 0.5; echo two >&2; sleep 0.5; echo three"',
    "exit-code": 'exitCode: 3\n      - run: sh -c "echo bye; exit 3"',
    "input": "run: input.txt | cat",
    "prompt": "run: input.txt | sh ask.sh",
    "long-answers": "run: input.txt | sh thrice.sh",
    "variables": "run: printf <%s> ${PAIR} $PAIR $NONE",
    "environment": "run: printenv PAIR PLACE",
    "accents": "run: echo été",
    "filtered": "run: date +%N",
    "background": 'background: 1 sh -c "echo up; exec sleep 1"\n      - run: sleep 1.5\n      - run: echo done',
}
SOURCE = {
    "input.txt": "tea\ncake  \n",
    "ask.sh": "while printf '? ' && read -r dish; do echo \"got $dish\"; done\n",
    "thrice.sh": 'while read -r dish; do for n in 1 2 3; do echo "$n$dish"; done; done\n',
}
FILTER = """
class Filter:
    def __init__(self, out): self.out = out
    def write(self, line): return self.out.write("N" if line.isdigit() else line)
    def close(self): return self.out.close()
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_test(test, actions, filters=""):
    diff = f"diff: result/transcript.s reference/transcript.s{filters}"
    write(test / "def.yaml", f"steps:\n  - s:\n      - {actions}\n      - {diff}\n")


def measure(bench):
    tools = {"ours": bench.ours / "bfan", "bfan": bench.peers / "bfan"}
    write(
        bench.folder / ".bfan/suites/btest/config.yaml",
        "env: {variables: {PAIR: a b, PLACE: '${suite}/x'}}",
    )
    write(bench.folder / ".bfan/filters/digits.py", FILTER)
    for number in range(50):
        write_test(test := bench.folder / f"speed/{number}.btest", f"run: echo {number}")
        write(test / "reference/transcript.s", f"{number}\n")
    figures = bench.race(
        "50 btests, serial",
        {name: [tool, "run", "speed"] for name, tool in tools.items()},
        rounds=7,
    )
    target("ours / bfan", figures["ours"].seconds / figures["bfan"].seconds, 1 / 20)

    for writer, reader in (("bfan", "ours"), ("ours", "bfan")):
        shutil.rmtree(bench.folder / "varied", ignore_errors=True)
        for name, actions in VARIED.items():
            write_test(
                test := bench.folder / f"varied/{name}.btest",
                actions,
                " | digits" * (name == "filtered"),
            )
            write(test / "reference/transcript.s", "stale\n")
            for file, text in SOURCE.items():
                write(test / "source" / file, text)
            bench.once([tools[writer], "run", test], exits=1)
            bench.once([tools[writer], "update", test])
        subprocess.run([tools[reader], "run", "varied"], cwd=bench.folder, capture_output=True)
        failed = (bench.folder / "failed_list.txt").read_text().split()
        passed = (bench.folder / "passed_list.txt").read_text().split()
        print(
            f"  written by {writer}, run by {reader}: {len(passed)} of {len(VARIED)} pass", *failed
        )
        if failed:
            sys.exit(1)
