#!/usr/bin/env python3
"""Usage: whole.py RUNS STEP... [against STEP...]

Runs the steps in order, then waits for all that they left running. It prints the median CPU time of
all of that and the median time that the steps themselves took, in milliseconds, for each side. The sides take turns.

A step is `[NAME=VALUE] PROGRAM ARGUMENTS [< FILE]`, or `edit FILE`, which changes the file and is not timed.
"""

import ctypes
import os
import shlex
import shutil
import statistics
import sys
import time
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def timed(words: list[str]) -> tuple[float, float]:
    given, variables = os.devnull, dict(os.environ)
    if "=" in words[0]:
        name, value = words[0].split("=", 1)
        variables[name] = value
        words = words[1:]
    if "<" in words:
        words, given = words[:-2], words[-1]
    files = [
        (os.POSIX_SPAWN_OPEN, 0, given, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    program = shutil.which(words[0]) or words[0]
    began = time.perf_counter()
    usage = os.wait4(os.posix_spawn(program, words, variables, file_actions=files), 0)[2]
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - began


def run(steps: list[list[str]]) -> tuple[float, float]:
    cpu = waited = 0.0
    for words in steps:
        if words[0] == "edit":
            Path(words[1]).write_text(f"{time.time_ns()}\n")
            continue
        its_cpu, its_time = timed(words)
        cpu, waited = cpu + its_cpu, waited + its_time
    try:
        while True:
            usage = os.wait4(-1, 0)[2]
            cpu += usage.ru_utime + usage.ru_stime
    except ChildProcessError:
        return cpu * 1000, waited * 1000


def main() -> None:
    # Detached workers become this process's children, so their time can be counted.
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        sys.exit("cannot adopt orphans")
    sides: list[list[list[str]]] = [[]]
    for step in sys.argv[2:]:
        if step == "against":
            sides.append([])
        else:
            sides[-1].append(shlex.split(step))
    rounds = [[run(side) for side in sides] for _ in range(int(sys.argv[1]) + 1)][1:]
    print(*(statistics.median(times) for side in zip(*rounds) for times in zip(*side)))


if __name__ == "__main__":
    main()
