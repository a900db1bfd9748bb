"""Looks for a test that fails with a mutant on."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import cache
from rewrite import Mutant
from trial import Test

# A test's `reaches` holds signs: a mutant's number, and that plus WAYS or twice WAYS for the way that the code went there.
WAYS = 1 << 16


class Hunt:
    """Tries on a mutant only the tests that reach it, the likeliest first."""

    def __init__(self, tests: list[Test], mutants: list[Mutant], patience_seconds: float) -> None:
        self.tests, self.patience_seconds = tests, patience_seconds
        self.mutants = {mutant.number: mutant for mutant in mutants}
        self.commonness = Counter(sign for test in tests for sign in test.reaches)
        self.signs: dict[tuple[str, str], list[int]] = defaultdict(list)
        for test in tests:
            for sign in test.reaches:
                self.signs[test.name, self.mutants[sign % WAYS].file].append(sign)
        # The tests that have caught something, by the mutant's label, its function and its file.
        self.catchers: dict[str, list[str]] = defaultdict(list, cache.load("catchers"))

    def likeliest(self, mutant: Mutant) -> Iterator[Test]:
        """A test that does what few others do near the mutant is probably about that code."""
        left = [test for test in self.tests if mutant.number in test.reaches]
        known = set(self.catchers[mutant.label])
        yield from sorted((test for test in left if test.name in known), key=lambda test: test.seconds)
        left = [test for test in left if test.name not in known]

        def weight(sign: int) -> float:
            there = self.mutants[sign % WAYS]
            nearness = 30 if there is mutant else 6 if there.function == mutant.function else 1
            return nearness / self.commonness[sign]

        weights = {sign: weight(sign) for test in left for sign in self.signs[test.name, mutant.file]}

        def promise(test: Test) -> float:
            record = 1 + sum(test.name in self.catchers[key] for key in (mutant.function, mutant.file))
            rarity = sum(weights[sign] for sign in self.signs[test.name, mutant.file])
            return float(record * rarity / test.seconds**0.5)

        while left:
            left.remove(test := max(left, key=promise))
            yield test
            for sign in self.signs[test.name, mutant.file]:
                weights[sign] *= 0.7

    def catcher_of(self, mutant: Mutant) -> Test | None:
        known = [self.catchers[key] for key in (mutant.label, mutant.function, mutant.file)]
        spent = 0.0
        for test in self.likeliest(mutant):
            # Among many runs one may fail by chance, so a new catch has to be repeated.
            if test.fails_with(mutant.number) and (test.name in known[0] or test.fails_with(mutant.number)):
                for names in known:
                    if test.name not in names:
                        names.append(test.name)
                return test
            spent += 0 if test.name in known[0] else test.seconds
            if spent > self.patience_seconds:
                break
        return None

    def save(self) -> None:
        cache.save("catchers", self.catchers.copy())
