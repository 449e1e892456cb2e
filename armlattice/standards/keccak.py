"""Keccak's permutation as two replaceable operations, for an experiment's operations.py.

The program provides `keccak_permute` of keccak/keccak.h, and this wrapper of keccak/batch.h:

    void entry_batch(uint64_t lanes[count][25], count)
"""

import numpy as np

from armlattice.operation import Array, Operation, Scalar, Values, Workload
from oracle import keccak

__all__ = ["operations"]

_LANES = 25
_BATCHES = [{"count": count} for count in (1, 2, 3, 4)]


def _permuted(values: Values) -> Values:
    states = [keccak.permute(state) for state in values["lanes"].reshape(-1, _LANES)]
    return {"lanes": np.array(states, np.uint64).ravel()}


def operations() -> list[Operation]:
    """The operations `permute` and `batch`."""
    one = Array("lanes", "uint64", lambda _: _LANES, "inout", secret=True)
    many = Array("lanes", "uint64", lambda size: _LANES * size["count"], "inout", secret=True)
    return [
        Operation(
            "permute",
            "keccak_permute",
            [one],
            _permuted,
            sizes=lambda full: [{}] * (20 if full else 2),
            edge_sizes=[{}],
            workloads=[Workload("keccak-f1600", {}, warm=True)],
        ),
        Operation(
            "batch",
            "entry_batch",
            [many, Scalar("count")],
            _permuted,
            sizes=lambda full: _BATCHES * (5 if full else 1),
            edge_sizes=_BATCHES[-1:],
            workloads=[
                Workload(f"keccak-x{each['count']}", each, warm=True) for each in _BATCHES[1:]
            ],
            uses=["permute"],
        ),
    ]
