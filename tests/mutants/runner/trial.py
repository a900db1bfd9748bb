"""Runs single tests against the built copy, each in a sandbox of its own.

A mutant may lack the very guard that keeps a test to its own processes.
"""

import subprocess
import time
from dataclasses import dataclass, field

from build import COPY
from cache import ROOT

SANDBOX = [str(ROOT / "scripts/sandbox"), "--private-tmp", "--env", "TMPDIR=/tmp"]
INSIDE = """
echo "$1" >/tmp/mutant && : >/tmp/reached && chmod a+rw /tmp/mutant /tmp/reached || exit 125
ulimit -d 4000000
timeout --kill-after=1 "$2" "$3" --exact "$4" --include-ignored </dev/null >/tmp/output 2>&1
status=$?
cat /tmp/reached && tail -c 4000 /tmp/output >&2
exit $status
"""
SANDBOX_FAILED = 125


@dataclass
class Test:
    name: str
    executable: str
    seconds: float = 0
    reaches: set[int] = field(default_factory=set)

    def run(self, number: int, deadline_seconds: float) -> subprocess.CompletedProcess[str]:
        arguments = [str(number), f"{deadline_seconds:.0f}", self.executable, self.name.split(" ")[1]]
        command = [*SANDBOX, "bash", "-c", INSIDE, "bash", *arguments]
        ran = subprocess.run(command, cwd=COPY, capture_output=True, text=True, errors="replace", check=False)
        if ran.returncode == SANDBOX_FAILED:
            raise SystemExit(ran.stderr)
        return ran

    def trace(self) -> None:
        """Runs it with no mutant on, to learn how long it takes and which mutants it reaches."""
        began = time.monotonic()
        ran = self.run(0, 600)
        if ran.returncode:
            print(f"{self.name} is left out, since it fails with no mutant on:\n{ran.stderr}", flush=True)
            return
        self.seconds = time.monotonic() - began
        self.reaches = {int(number) for number in ran.stdout.split()}

    def fails_with(self, number: int) -> bool:
        """Hanging is a way to fail."""
        return self.run(number, 8 + 3 * self.seconds).returncode != 0


def list_tests(executables: dict[str, str], options: list[str]) -> list[Test]:
    tests = []
    for target, executable in executables.items():
        listing = subprocess.check_output([*SANDBOX, executable, "--list", *options], cwd=COPY, text=True)
        names = [line.removesuffix(": test") for line in listing.splitlines() if line.endswith(": test")]
        tests += [Test(f"{target} {name}", executable) for name in names]
    return tests
