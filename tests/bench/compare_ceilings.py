#!/usr/bin/env python3
"""Tunes four workloads at large sizes, and sets their rates beside cuBLAS and a plain copy on the same GPU.

Needs a GPU, with nvcc, cuBLAS and heddle on PATH.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

from compare_counters import output_of

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE.parent / "programs" / "workloads"

GEMM_SIZES = (2048, 2047)
# Each program's argument, and the least bytes that one launch moves. The data is several times the size of L2.
STREAMING = {
    "matvec": (8192, 4 * 8192 * 8192),
    "jacobi2d": (4096, 3 * 8 * 4096 * 4096),
    "transpose": (9600, 2 * 4 * 9600 * 6400),
}


def tuned(program: Path, size: int, *options: str) -> Any:
    return json.loads(output_of(["heddle", "tune", str(program), "--json", *options, "--", str(size)]))


def show(name: str, rate: float, ceiling: float, unit: str, plan: str) -> None:
    print(f"{name:12}{rate / 1e12:7.2f} of {ceiling / 1e12:5.2f} {unit:8}{rate / ceiling:5.0%}  {plan}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ceilings, export = Path(folder, "ceilings"), Path(folder, "gemm.cu")
        output_of(["nvcc", "-O2", str(HERE / "ceilings.cu"), "-lcublas", "-o", str(ceilings)])
        copy_rate, *blas_rates = map(float, output_of([str(ceilings), *map(str, GEMM_SIZES)]).split())

        first = tuned(WORKLOADS / "gemm.cu", GEMM_SIZES[0], "-o", str(export))
        # Nothing in it can be padded, so this only times the export at a size that it was not tuned for.
        second = tuned(export, GEMM_SIZES[1], "--only", "pad")
    print(first["device"])
    for size, ms, blas_rate in zip(GEMM_SIZES, (first["tunedKernelMs"], second["originalKernelMs"]), blas_rates):
        show(f"gemm {size}", 2 * size**3 / ms * 1000, blas_rate, "TFLOP/s", first["sites"][0]["plan"])
    for name, (size, least_bytes) in STREAMING.items():
        for site in tuned(WORKLOADS / f"{name}.cu", size)["sites"]:
            rate = least_bytes * site["launches"] / site["tunedMs"] * 1000
            show(site["kernel"][:11], rate, copy_rate, "TB/s", site["plan"])


if __name__ == "__main__":
    main()
