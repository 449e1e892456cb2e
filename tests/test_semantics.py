"""The prover's semantics of each instruction, against QEMU.

Each form runs once on numbers, and then on formulas whose variables span lanes of several widths.
Evaluating a formula also checks that each of its variables keeps within its bounds.
"""

import re

import numpy as np
import pytest

import kernels
from armlattice.checks.proofs.following import Call, Follower
from armlattice.driver.request import Request
from armlattice.isa.listing import disassemble, disassemble_bytes
from armlattice.isa.semantics import a32_dsp, a32_integer, a32_memory, a32_vector, decoding, lanes
from armlattice.isa.semantics.memory import StuckError
from armlattice.operation import Array, Operation, Scalar
from armlattice.toolchain.elf import Elf
from instructions import FORMS

# The array holds registers 0 to 3, how far register 4 has moved, vectors, and memory to use.
STATE_BYTES, MIDDLE, STRIDE = 256, 160, 256
A64_FRAME = """
    mov x15, x0; ldp x0, x1, [x15]; ldp x2, x3, [x15, #16]
    ldp q0, q1, [x15, #48]; ldp q2, q3, [x15, #80]; add x4, x15, #{middle}
    {form}
    stp x0, x1, [x15]; stp x2, x3, [x15, #16]; sub x4, x4, x15; str x4, [x15, #32]
    stp q0, q1, [x15, #48]; stp q2, q3, [x15, #80]; ret
"""
A32_FRAME = """
    push {{r4, r5}}; mov r5, r0; add r4, r5, #48; vldm r4, {{d0-d7}}; ldm r5, {{r0-r3}}
    add r4, r5, #{middle}
    {form}
    stm r5, {{r0-r3}}; sub r4, r4, r5; str r4, [r5, #32]; add r4, r5, #48; vstm r4, {{d0-d7}}
    pop {{r4, r5}}; bx lr
"""
DISPATCH = {
    "aarch64": "adr x2, forms; add x2, x2, x1, lsl #8; br x2",
    "armv7": "ldr r2, =forms; add r2, r2, r1, lsl #8; bx r2; .ltorg",
    "cortex-m4": "ldr r2, =forms + 1; add r2, r2, r1, lsl #8; bx r2; .ltorg",
}
# The last is narrow enough for a sum not to wrap, and for a sign to be a step.
RANGES = [("uint32", None), ("int16", None), ("int16", (-3329, 3329))]
INPUTS = 6


def operation(dtype, bounds):
    count = STATE_BYTES // np.dtype(dtype).itemsize
    state = Array("state", dtype, lambda _: count, "inout", bounds, align=16)
    return Operation("form", "run_form", [state, Scalar("form")], dict, lambda _: ())


def source(target, forms):
    frame = A64_FRAME if target == "aarch64" else A32_FRAME
    bodies = [f".balign {STRIDE}\n{frame.format(form=form, middle=MIDDLE)}" for form in forms]
    head = (
        f'#include "asm.h"\nfunction_begin run_form\n{DISPATCH[target]}\n.balign {STRIDE}\nforms:\n'
    )
    return head + "".join(bodies) + "function_end run_form\n"


def states(array, rng):
    """Random lanes, and lanes that are each an end of the range or next to zero."""
    low, high = array.limits
    shape = (INPUTS // 2, *array.dimensions({}))
    special = np.array([low, low + 1, max(low, -1), 0, 1, high // 2 + 1, high], array.dtype)
    uniform = rng.integers(low, high, shape, array.dtype, endpoint=True)
    return np.concatenate([uniform, rng.choice(special, shape)])


def on_numbers(follower, called, size, state):
    call = Call(follower, called, size, 3329, "start")
    address = call.machine.registers[0]
    call.machine.memory.put(address, int.from_bytes(state.tobytes(), "little"), STATE_BYTES)
    return [output.value for output in call.follow().outputs]


def disagreements(path, target, forms):
    elf = Elf(path)
    follower, rng = Follower(elf, disassemble(elf)), np.random.default_rng(1)
    with kernels.Loose(path, target, [operation(*RANGES[0])]).start() as session:
        for number, form in enumerate(forms):
            size = {"form": number}
            for dtype, bounds in RANGES:
                called = operation(dtype, bounds)
                inputs = states(called.arrays[0], rng)
                request = Request(called, size, "start", streamed=INPUTS)
                real = session.stream(request, {"state": inputs})["state"].tolist()
                followed = Call(follower, called, size, 3329, "start").follow()
                if [followed.evaluated({"state": each}) for each in inputs] != real:
                    yield f"{form} on formulas of {dtype} in {bounds}"
                if not bounds and on_numbers(follower, called, size, inputs[-1]) != real[-1]:
                    yield f"{form} on numbers"


@pytest.fixture(scope="module", params=FORMS)
def built(request, tmp_path_factory):
    target, folder = request.param, tmp_path_factory.mktemp("forms")
    (folder / "forms.S").write_text(source(target, FORMS[target]))
    needs = ("rdm",) if target == "aarch64" else ()
    return kernels.build(folder, target, folder / "forms.S", [operation(*RANGES[0])], needs), target


def test_every_form_gives_what_qemu_gives(built):
    path, target = built
    assert list(disagreements(path, target, FORMS[target])) == []


def test_a_fault_in_the_semantics_would_be_seen(tmp_path, monkeypatch):
    form = "sqrdmulh v0.8h, v3.8h, v2.8h"
    (tmp_path / "form.S").write_text(source("aarch64", [form]))
    path = kernels.build(tmp_path, "aarch64", tmp_path / "form.S", [operation(*RANGES[0])])
    monkeypatch.setitem(lanes.OPERATIONS, "qrdmulh", lanes.OPERATIONS["qdmulh"])
    assert f"{form} on numbers" in disagreements(path, "aarch64", [form])


def test_every_32_bit_name_has_a_form():
    written = " ".join(FORMS["armv7"] + FORMS["cortex-m4"] + [A32_FRAME, DISPATCH["armv7"]])
    tested = {word.partition(".")[0] for word in re.findall(r"(?:^|[ ;])([a-z][\w.]*)", written)}
    tested |= {name[:-1] for name in tested if name.endswith("s")}
    known = {*a32_integer.NAMES, *a32_dsp.NAMES, *a32_memory.NAMES, *a32_vector.NAMES}
    # Armv7 lacks these two, and their lanes are tested on AArch64.
    assert known - tested == {"vqrdmlah", "vqrdmlsh"}


@pytest.mark.parametrize(
    ("instruction_set", "word"),
    [("a64", 0x4E22D420), ("a64", 0x4E284820), ("a32", 0xF2020D54), ("a32", 0xE6210F12)],
    ids=["fadd", "aese", "vadd.f32", "qadd16"],
)
def test_an_instruction_without_semantics_is_refused(instruction_set, word):
    (line,) = disassemble_bytes(instruction_set, 0, word.to_bytes(4, "little"), thumb=False)
    with pytest.raises(StuckError, match="no semantics"):
        decoding.effect_of(line, instruction_set)
