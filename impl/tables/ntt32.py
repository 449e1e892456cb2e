"""Tables and bounds for impl/neon/ntt32/ntt32.h.

The moduli form a tree. Node k is x^h - t^2, and has the twiddle t and the children 2k and 2k + 1,
which are x^(h/2) - t and x^(h/2) + t.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tables import ctext


@dataclass(frozen=True)
class Ring:
    name: str
    q: int
    n: int
    root: int
    order: int
    """Of `root`. An order of 3n gives x^n - x^(n/2) + 1, whose node 1 is u^2 + 3."""
    scale: int
    """What a product is to be multiplied by, besides 2^32 / n."""

    def centred(self, x: int) -> int:
        return (x + self.q // 2) % self.q - self.q // 2

    def share(self, t: int) -> int:
        return (2**32 * t + self.q) // (2 * self.q)

    @cached_property
    def exponents(self) -> dict[int, int]:
        """Node k is x^h - root^e."""
        half = self.order // 2
        found = {2: half // 2, 3: 3 * half // 2}
        if self.order == 3 * self.n:
            found = {2: half // 3, 3: 5 * half // 3}
        for k in range(2, self.n):
            found[2 * k], found[2 * k + 1] = found[k] // 2, found[k] // 2 + half
        return found

    def twiddle(self, k: int, power: int = 1) -> int:
        t = pow(self.root, self.exponents[2 * k], self.q)
        return self.centred(
            pow(2 * t - 1 if k == 1 and self.order == 3 * self.n else t, power, self.q)
        )

    def table(self, power: int) -> Iterator[int]:
        firsts = [first for first in (1, 4, 16) if first < self.n // 4]
        for k in (k for first in firsts for k in range(first, 2 * first)):
            twiddles = [self.twiddle(node, power) for node in (k, 2 * k, 2 * k + 1)] + [0]
            yield from [*twiddles, *map(self.share, twiddles)]
        for first in range(self.n // 4, self.n // 2, 4):
            nodes = [
                m * k + c for m, c in ((1, 0), (2, 0), (2, 1)) for k in range(first, first + 4)
            ]
            twiddles = [self.twiddle(node, power) for node in nodes]
            yield from [*twiddles, *map(self.share, twiddles)]

    def points(self) -> list[int]:
        """In the order of the transform's output."""
        order = (
            run + 4 * j + i for run in range(0, self.n, 16) for i in range(4) for j in range(4)
        )
        return [pow(self.root, self.exponents[self.n + k], self.q) for k in order]

    def times(self, bound: float) -> float:
        """Bounds ntt32_times."""
        return self.q * (0.5 + bound / 2**32)

    def forward_bound(self, bound: float) -> float:
        for _ in range(self.n.bit_length() - 1):
            bound += self.times(bound)
        return bound

    def dot_bound(self, a: float, b: float, terms: int) -> float:
        return self.q / 2 + terms * a * b / 2**32

    def inverse_bound(self, bound: float, tight: bool) -> float:
        """The largest value that any step holds."""
        peak = 0.0
        for _ in range(self.n.bit_length() // 2):
            peak = max(peak, 4 * bound)
            bound = 2 * self.times(2 * bound) if tight else 4 * bound
        return peak

    def source(self) -> str:
        shift, name = self.q.bit_length() - 2, self.name
        scale = self.centred(2**32 * pow(self.n, -1, self.q) * self.scale)
        fields = [
            self.q,
            (pow(self.q, -1, 2**32) + 2**31) % 2**32 - 2**31,
            (2 ** (32 + shift) + self.q) // (2 * self.q),
            shift,
            f"{{{scale}, {self.share(scale)}}}",
            f"{name}_forward, {name}_inverse",
        ]
        return "\n".join(
            [
                ctext.array(f"static const int32_t {name}_forward", self.table(1)),
                ctext.array(f"static const int32_t {name}_inverse", self.table(-1)),
                f"static const ntt32_ring {name}_ring = {{\n    {', '.join(map(str, fields))}\n}};",
            ]
        )


def root_of_order(order: int, q: int) -> int:
    candidates = (pow(x, (q - 1) // order, q) for x in range(2, q))
    factors = [p for p in (2, 3) if order % p == 0]
    return next(x for x in candidates if all(pow(x, order // p, q) != 1 for p in factors))
