"""Looks for a test that fails with a mutant on."""

from collections import Counter, defaultdict

import cache
from rewrite import Mutant
from trial import Test


class Hunt:
    """Tries on a mutant only the tests that reach it, the likeliest first."""

    def __init__(self, tests: list[Test], mutants: list[Mutant], patience_seconds: float) -> None:
        self.tests, self.patience_seconds = tests, patience_seconds
        file_of = {mutant.number: mutant.file for mutant in mutants}
        # A test that reaches many of a file's mutants is probably about that file.
        self.depths = {test.name: Counter(file_of[number] for number in test.reaches) for test in tests}
        # The tests that have caught something, by the mutant's label, its function and its file.
        self.catchers: dict[str, list[str]] = defaultdict(list, cache.load("catchers"))

    def catcher_of(self, mutant: Mutant) -> Test | None:
        known = [self.catchers[key] for key in (mutant.label, mutant.function, mutant.file)]

        def rank(test: Test) -> tuple[list[bool], float]:
            depth = self.depths[test.name][mutant.file]
            return [test.name not in names for names in known], test.seconds / depth**4

        spent = 0.0
        for test in sorted((test for test in self.tests if mutant.number in test.reaches), key=rank):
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
