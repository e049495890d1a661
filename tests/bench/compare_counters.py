#!/usr/bin/env python3
"""Compares Heddle's predicted sectors and wavefronts a request with Nsight Compute's counters.

Profiling needs a GPU, with nvcc, ncu and heddle on PATH. Comparing with a saved CSV needs only heddle.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAMS = sorted((Path(__file__).parent / "counters").glob("*.cu"))
TOLERANCE = 0.05
REQUIRED_SHARE = 0.95


@dataclass(frozen=True)
class Figure:
    """A ratio of two counters, and where `heddle analyze --json` predicts it."""

    total: str
    key: str
    transactions: str
    requests: str


FIGURES = [
    Figure(
        f"global{name}",
        "sectorsPerRequest",
        f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum",
        f"l1tex__t_requests_pipe_lsu_mem_global_op_{op}.sum",
    )
    for name, op in (("Loads", "ld"), ("Stores", "st"))
] + [
    Figure(
        f"shared{name}",
        "wavefrontsPerRequest",
        f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{op}.sum",
        f"smsp__inst_executed_op_shared_{op}.sum",
    )
    for name, op in (("Loads", "ld"), ("Stores", "st"))
]


@dataclass
class Launch:
    name: str
    counters: dict[str, float]


def output_of(command: list[str]) -> str:
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def profile(csv_path: Path) -> None:
    metrics = ",".join(name for figure in FIGURES for name in (figure.transactions, figure.requests))
    with tempfile.TemporaryDirectory() as folder:

        def build(program: Path) -> str:
            binary = str(Path(folder, program.stem))
            output_of(["nvcc", "-O2", "-arch=native", str(program), "-o", binary])
            return binary

        ncu = ["ncu", "--clock-control", "none", "--csv", "--print-units", "base", "--metrics", metrics]
        with ThreadPoolExecutor() as pool:
            binaries = list(pool.map(build, PROGRAMS))
        csv_path.write_text("".join(output_of([*ncu, binary]) for binary in binaries))


def read_launches(csv_path: Path) -> dict[str, list[Launch]]:
    """Each program's launches, in order. The file has ncu's messages too, and a header for each program."""
    programs: dict[str, dict[str, Launch]] = {}
    for row in csv.DictReader(line for line in csv_path.read_text().splitlines() if line.startswith('"')):
        if row["ID"] != "ID":
            launches = programs.setdefault(row["Process Name"], {})
            launch = launches.setdefault(row["ID"], Launch(row["Kernel Name"], {}))
            launch.counters[row["Metric Name"]] = float(row["Metric Value"].replace(",", ""))
    return {program: list(launches.values()) for program, launches in programs.items()}


def predict(program: Path) -> list[dict[str, Any]]:
    """The program's kernels, in the order of their launches."""
    kernels = json.loads(output_of(["heddle", "analyze", str(program), "--json"]))["kernels"]
    return sorted(kernels, key=lambda kernel: kernel["launch"]["line"])


def compare(kernel: dict[str, Any], launch: Launch) -> str:
    """Prints the kernel's rows, and returns "within", "miss" or "unknown"."""
    verdicts = set()
    for figure in FIGURES:
        total = kernel["totals"][figure.total]
        requests = launch.counters[figure.requests]
        if requests == 0 and total["requests"] == 0:
            continue
        measured = launch.counters[figure.transactions] / requests if requests else 0.0
        predicted = total[figure.key] if total["requests"] else 0.0
        if predicted is None:
            verdict = "unknown"
        else:
            verdict = "within" if abs(predicted - measured) <= TOLERANCE * measured else "miss"
        verdicts.add(verdict)
        shown = "?" if predicted is None else f"{predicted:.2f}"
        print(
            f"{kernel['qualifiedName']:34} {figure.total:13} {shown:>9} {measured:9.2f}"
            f" {total['requests']:10.0f} {requests:10.0f}  {'' if verdict == 'within' else verdict}".rstrip()
        )
    return next((verdict for verdict in ("miss", "unknown") if verdict in verdicts), "within")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, help="where ncu's raw output is saved")
    parser.add_argument(
        "--saved", action="store_true", help="compare with that file as it is, and run nothing on a GPU"
    )
    arguments = parser.parse_args()
    with ThreadPoolExecutor() as pool:
        predictions = pool.map(predict, PROGRAMS)
        if not arguments.saved:
            profile(arguments.csv)
    measured = read_launches(arguments.csv)

    print(f"{'':48} {'----- a request ---':>19} {'------ requests -----':>21}")
    print(f"{'kernel':48} {'predicted':>9} {'measured':>9} {'predicted':>10} {'measured':>10}")
    names: dict[str, list[str]] = {"within": [], "miss": [], "unknown": []}
    for program, kernels in zip(PROGRAMS, predictions):
        launches = measured.get(program.stem, [])
        if len(launches) != len(kernels) or not all(
            re.search(rf"\b{kernel['name']}\b", launch.name) for kernel, launch in zip(kernels, launches)
        ):
            sys.exit(f"{arguments.csv} does not hold the launches of {program}")
        for kernel, launch in zip(kernels, launches):
            names[compare(kernel, launch)].append(kernel["qualifiedName"])

    predicted = len(names["within"]) + len(names["miss"])
    share = len(names["within"]) / predicted
    print(f"\n{len(names['within'])} of {predicted} kernels ({share:.1%}) are within {TOLERANCE:.0%} on every figure")
    print(f"misses: {'; '.join(names['miss']) or 'none'}")
    print(f"left out, since an index is unknown: {'; '.join(names['unknown']) or 'none'}")
    return 0 if share >= REQUIRED_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())
