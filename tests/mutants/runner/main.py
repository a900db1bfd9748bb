"""Tries the mutants that cargo-mutants lists, and fails if one survives that tests/mutants does not excuse.

Other options, such as --in-diff FILE and --shard 0/10, go to cargo-mutants.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tomllib
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed

from build import OUTPUT, ROOT, copy_with_switches, test_executables
from rewrite import Mutant
from trial import Test, list_tests

CATCHERS = OUTPUT / "catchers.json"


class Hunt:
    """Tries on a mutant only the tests that reach it, the likeliest first."""

    def __init__(self, tests: list[Test]) -> None:
        self.tests = tests
        # The tests that have caught something, by the mutant's label, its function and its file.
        self.catchers: dict[str, list[str]] = defaultdict(list)
        if CATCHERS.exists():
            self.catchers.update(json.loads(CATCHERS.read_text()))

    def catcher_of(self, mutant: Mutant) -> Test | None:
        known = [self.catchers[key] for key in (mutant.label, mutant.function, mutant.file)]
        tests = [test for test in self.tests if mutant.number in test.reaches]
        tests.sort(key=lambda test: ([test.name not in names for names in known], test.seconds))
        for test in tests:
            # Among many runs one may fail by chance, so a new catch has to be repeated.
            if test.fails_with(mutant.number) and (test.name in known[0] or test.fails_with(mutant.number)):
                for names in known:
                    if test.name not in names:
                        names.append(test.name)
                return test
        return None

    def save(self) -> None:
        CATCHERS.write_text(json.dumps(self.catchers.copy()))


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
    list(pool.map(Test.trace, tests))
    return tests


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/mutants", description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", default="", metavar="REGEX", help="try only the mutants with such a name")
    parser.add_argument("--tests", default="", metavar="REGEX", help="run only the tests with such a name")
    parser.add_argument("--jobs", type=int, default=4 * (os.cpu_count() or 1), help="tests to run at once")
    options, for_cargo_mutants = parser.parse_known_args()

    listed = [mutant for mutant in list_mutants(for_cargo_mutants) if re.search(options.only, mutant.name)]
    if not listed:
        raise SystemExit("mutants: there is no such mutant")
    viable, excuses = copy_with_switches(listed), read_excuses()
    # Where only some mutants of one label are excused, all are tried, and the survivors counted.
    namesakes = Counter(mutant.label for mutant in viable)
    tried = [mutant for mutant in viable if excuses[mutant.label] != namesakes[mutant.label]]
    print(f"{len(listed)} listed, {len(viable)} compile, {len(tried)} to try", flush=True)

    survivors = []
    pool = ThreadPoolExecutor(options.jobs)
    try:
        hunt = Hunt(trace_tests(options.tests, pool))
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
