"""How hard a build is tested. Work is counted in instructions, to be the same on any machine."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Effort:
    name: str
    inputs: int
    """For a kernel whose calls are as small as an NTT."""
    instructions: int
    """What may be spent on the inputs of a larger operation."""
    oracle_instructions: int
    """The same for the inputs that the oracle judges, where no reference program does."""
    stride: int
    """From one altered byte of a ciphertext or a signature to the next. It is odd, so that it
    visits every place in a word or a vector."""
    proof_inputs: int | None = None
    """If a kernel has more inputs than this at all its sizes together, no proof is tried."""
    thorough: bool = True
    """Whether the operations that only call the variant's kernels get these checks too."""


LIGHT = Effort(
    name="light",
    inputs=2_000,
    instructions=4_000_000,
    oracle_instructions=500_000,
    stride=15,
    proof_inputs=1024,
    thorough=False,
)
THOROUGH = Effort(
    name="thorough",
    inputs=100_000,
    instructions=100_000_000,
    oracle_instructions=50_000_000,
    stride=7,
)
FULL = Effort(
    name="full",
    inputs=100_000,
    instructions=1_000_000_000,
    oracle_instructions=50_000_000,
    stride=1,
)
EFFORTS = {effort.name: effort for effort in (LIGHT, THOROUGH, FULL)}
