#!/usr/bin/env python3
"""Compares Heddle's theoretical occupancy with the driver's, for each benchmark kernel at every block size of its curve.

Needs a GPU, with nvcc and heddle on PATH. It launches no kernel.
"""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from compare_counters import PROGRAMS, output_of

PROBE = """
#define main benchmarkMain
#include "PROGRAM"
#undef main
#include <initializer_list>

// Prints the kernel's registers, then its blocks a multiprocessor at each size.
template <class Kernel>
void ask(Kernel kernel, size_t dynamicBytes, std::initializer_list<int> sizes)
{
    cudaFuncAttributes attributes{};
    cudaFuncGetAttributes(&attributes, kernel);
    printf("%d", attributes.numRegs);
    for (int threads : sizes) {
        int blocks = -1;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, dynamicBytes);
        printf(" %d", blocks);
    }
    printf("\\n");
}

int main()
{
QUESTIONS
}
"""


def points_of(kernel: dict[str, Any]) -> list[tuple[int, int]]:
    """Threads and predicted blocks: the kernel's own launch, then its curve."""
    x, y, z = kernel["launch"]["block"]["value"]
    occupancy = kernel["occupancy"]
    curve = [(point["threads"], point["blocks"]) for point in occupancy["byBlockSize"]]
    return [(x * y * z, occupancy["blocksPerMultiprocessor"]), *curve]


def ask_driver(program: Path, kernels: list[dict[str, Any]]) -> list[list[int]]:
    questions = [
        f"    ask({kernel['qualifiedName']}, {kernel['launch']['dynamicSharedBytes']['value']},"
        f" {{{', '.join(str(threads) for threads, _ in points_of(kernel))}}});"
        for kernel in kernels
    ]
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "probe.cu"), str(Path(folder, "probe"))
        source.write_text(PROBE.replace("PROGRAM", str(program.resolve())).replace("QUESTIONS", "\n".join(questions)))
        output_of(["nvcc", "-O2", "-arch=native", str(source), "-o", binary])
        return [[int(word) for word in line.split()] for line in output_of([binary]).splitlines()]


def compare(program: Path) -> tuple[int, int]:
    """Prints what differs, and returns how many answers are equal and how many there are."""
    analysis = json.loads(output_of(["heddle", "analyze", str(program), "--json"]))
    kernels = analysis["kernels"]
    equal = total = 0
    for kernel, (registers, *answers) in zip(kernels, ask_driver(program, kernels), strict=True):
        differences = [
            f"{threads} threads: {predicted}, driver {blocks}"
            for (threads, predicted), blocks in zip(points_of(kernel), answers, strict=True)
            if predicted != blocks
        ]
        total += len(answers)
        equal += len(answers) - len(differences)
        if differences:
            own = kernel["occupancy"]["registers"]
            print(
                f"{kernel['qualifiedName']}, {own['value']} registers ({own['basis']}), driver {registers}:"
                f" {len(differences)} differ, such as {differences[0]}"
            )
    print(f"{program.name}: {len(kernels)} kernels on {analysis['device']}")
    return equal, total


def main() -> int:
    with ThreadPoolExecutor() as pool:
        equal, total = (sum(counts) for counts in zip(*pool.map(compare, PROGRAMS)))
    print(f"{equal} of {total} answers equal the driver's")
    return 0 if equal == total else 1


if __name__ == "__main__":
    sys.exit(main())
