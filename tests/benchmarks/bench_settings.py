"""What a matrix, `hermetic` and `isolate` cost."""

import json

from harness import target

CASE = {"command": "true", "expected": {"return_code": 0}}


def write_suite(path, cases):
    path.write_text(json.dumps({"test_cases": cases}, indent=1))


def measure(bench):
    symtest, folder = bench.ours / "symtest", bench.folder
    matrix = {"a": [*range(100)], "b": [*range(100)]}
    plain = [CASE | {"name": f"t{n}", "command": f"echo {n} {n}"} for n in range(10_000)]
    write_suite(folder / "plain.json", plain)
    variants = CASE | {"name": "t", "command": "echo {a} {b}", "matrix": matrix}
    write_suite(folder / "matrix.json", [variants])
    script = f"with matrix: {json.dumps(matrix)}\nexec echo $a $b\nreturn code == 0\n"
    (folder / "matrix.txtar").write_text(script)
    names = ("plain.json", "matrix.json", "matrix.txtar")
    figures = bench.race(
        "Listing 10,000 tests", {name: [symtest, "list", name] for name in names}, rounds=7
    )
    for name in names[1:]:
        target(f"{name} / plain", figures[name].seconds / figures["plain.json"].seconds, 2)

    count, kinds = 2000, {"plain": {}, "sealed": {"hermetic": True, "isolate": True}}
    for name, settings in kinds.items():
        cases = [CASE | settings | {"name": f"t{n}"} for n in range(count)]
        write_suite(folder / f"{name}.json", cases)
    figures = bench.race(
        "2,000 cases, plain and with hermetic and isolate",
        {name: [symtest, "run", f"{name}.json"] for name in kinds},
        rounds=5,
    )
    added = (figures["sealed"].seconds - figures["plain"].seconds) / count
    print(f"  sealed / plain: {figures['sealed'].seconds / figures['plain'].seconds:.3g}")
    target("added milliseconds a test", added * 1000, 2)
