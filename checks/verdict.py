"""A check goes on after a fault, so that one run shows them all, and then exits non-zero."""

import sys
from typing import Self


class Verdict:
    def __init__(self) -> None:
        self.faults = 0

    def fault(self, description: str) -> None:
        self.faults += 1
        print(f"FAULT: {description}", flush=True)

    def expect(self, condition: object, otherwise: str) -> None:
        if not condition:
            self.fault(otherwise)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *details: object) -> None:
        if not error_type:
            print(f"Faults: {self.faults}")
            sys.exit(bool(self.faults))
