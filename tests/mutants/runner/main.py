"""Tries the mutants that cargo-mutants lists, and fails if one survives that tests/mutants does not excuse.

Other options, such as --in-diff FILE and --shard 0/10, go to cargo-mutants.
"""

import argparse
import json
import math
import os
import random
import re
import subprocess
import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import cache
from build import COPY, copy_with_switches, test_executables
from cache import OUTPUT, ROOT
from hunt import Hunt
from rewrite import Mutant
from trial import Test, list_tests


def list_mutants(options: list[str]) -> list[Mutant]:
    listing = subprocess.check_output(["cargo", "mutants", "--workspace", "--list", "--json", *options], cwd=ROOT)
    return [Mutant(number, listed) for number, listed in enumerate(json.loads(listing or "[]"), start=1)]


def read_excuses() -> Counter[str]:
    lines = [line for path in (ROOT / "tests/mutants").glob("*.txt") for line in path.read_text().splitlines()]
    return Counter(line for line in lines if line and not line.startswith("#"))


def trace_tests(pattern: str, pool: ThreadPoolExecutor) -> list[Test]:
    arguments = tomllib.loads((ROOT / ".cargo/mutants.toml").read_text())["additional_cargo_test_args"]
    split = arguments.index("--")
    tests = list_tests(test_executables(arguments[:split]), arguments[split + 1 :])
    tests = [test for test in tests if re.search(pattern, test.name)]
    programs = sorted((COPY / "target/debug").glob("mopup*"))
    product = cache.digest(path.read_bytes() for path in programs).encode()
    builds = {path: cache.digest([product, Path(path).read_bytes()]) for path in {test.executable for test in tests}}
    traces, untraced = cache.load("traces"), []
    for test in tests:
        build, seconds, reaches = traces.get(test.name, (None, 0, []))
        if build == builds[test.executable] and seconds:
            test.seconds, test.reaches = seconds, set(reaches)
        else:
            untraced.append(test)
    list(pool.map(Test.trace, untraced))
    fresh = {test.name: (builds[test.executable], test.seconds, list(test.reaches)) for test in untraced}
    cache.save("traces", traces | fresh)
    return tests


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/mutants", description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", default="", metavar="REGEX", help="try only the mutants with such a name")
    parser.add_argument("--tests", default="", metavar="REGEX", help="run only the tests with such a name")
    parser.add_argument("--jobs", type=int, default=4 * (os.cpu_count() or 1), help="tests to run at once")
    parser.add_argument(
        "--patience", type=float, default=math.inf, metavar="SECONDS", help="count a mutant as a survivor after so long"
    )
    options, for_cargo_mutants = parser.parse_known_args()

    everything = list_mutants(for_cargo_mutants)
    listed = [mutant for mutant in everything if re.search(options.only, mutant.name)]
    if not listed:
        raise SystemExit("mutants: there is no such mutant")
    compiled = {mutant.number for mutant in copy_with_switches(everything)}
    viable, excuses = [mutant for mutant in listed if mutant.number in compiled], read_excuses()
    # Where only some mutants of one label are excused, all are tried, and the survivors counted.
    namesakes = Counter(mutant.label for mutant in viable)
    tried = [mutant for mutant in viable if excuses[mutant.label] != namesakes[mutant.label]]
    print(f"{len(listed)} listed, {len(viable)} compile, {len(tried)} to try", flush=True)

    survivors = []
    pool = ThreadPoolExecutor(options.jobs)
    try:
        hunt = Hunt(trace_tests(options.tests, pool), everything, options.patience)
        with (OUTPUT / "results.txt").open("w", buffering=1) as results:
            # Some files' tests wait and others' compute, so a mix keeps the cores busy.
            random.Random(0).shuffle(tried)
            hunts = {pool.submit(hunt.catcher_of, mutant): mutant for mutant in tried}
            for finished in as_completed(hunts):
                mutant, catcher = hunts[finished], finished.result()
                print(mutant.name, catcher.name if catcher else "SURVIVED", sep="\t", file=results)
                survivors += [] if catcher else [mutant]
                hunt.save()
    finally:
        pool.shutdown(cancel_futures=True)

    counts = Counter(mutant.label for mutant in survivors)
    unexcused = sorted(mutant.name for mutant in survivors if counts[mutant.label] > excuses[mutant.label])
    caught = len(tried) - len(survivors)
    print(f"{caught} caught, {len(viable) - caught - len(unexcused)} excused, by {len(hunt.tests)} tests")
    if unexcused:
        print("These need a test, or their condition is dead:", *unexcused, sep="\n")
    is_whole_run = not (options.only or options.tests or for_cargo_mutants)
    skipped = Counter(mutant.label for mutant in viable) - Counter(mutant.label for mutant in tried)
    needless = excuses - skipped - counts if is_whole_run else Counter()
    if needless:
        print("These excuses are for no survivor:", *needless, sep="\n")
    return 1 if unexcused or needless else 0


sys.exit(main())
