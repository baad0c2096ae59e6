"""Heat in a rod with cold ends, by explicit finite differences. Writes HDF5, CSV and a log."""

import argparse
import time
from pathlib import Path

import h5py
import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--diffusivity", type=float, default=1.0)
parser.add_argument("--out", type=Path, default=Path("out"))
options = parser.parse_args()
options.out.mkdir(exist_ok=True)

STEPS, STEP = 1000, 1e-4
x = np.linspace(0, 1, 41)
ratio = options.diffusivity * STEP / (x[1] - x[0]) ** 2
if ratio > 0.5:
    parser.exit(3, f"unstable: the mesh ratio {ratio:.2f} is above 0.5\n")

temperature = np.sin(np.pi * x)
history, rows, log = [], ["step,middle,wall_seconds"], []
for step in range(1, STEPS + 1):
    temperature[1:-1] += ratio * np.diff(temperature, 2)
    if step % 200 == 0:
        exact = np.sin(np.pi * x) * np.exp(-options.diffusivity * np.pi**2 * step * STEP)
        history.append(temperature.copy())
        rows.append(f"{step},{temperature[20]:.12g},{time.process_time():.6f}")
        log.append(f"step {step:4d}  error {np.abs(temperature - exact).max():.9e}")

with h5py.File(options.out / "heat.h5", "w") as file:
    file["x"], file["temperature"] = x, history
    file.attrs["created"] = time.time()
(options.out / "probe.csv").write_text("\n".join(rows) + "\n")
(options.out / "heat.log").write_text("\n".join(log) + "\n")
print("finished")
