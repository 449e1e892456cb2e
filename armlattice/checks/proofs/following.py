"""Follows one call through a program, with a variable in place of each input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from armlattice.driver.request import Placement, Request
from armlattice.isa.listing import Line
from armlattice.isa.semantics.decoding import effect_of
from armlattice.isa.semantics.formulas import Number, Variable, formula_of, value_of
from armlattice.isa.semantics.machine import A32, A64, Effect, Machine
from armlattice.isa.semantics.memory import Region, StuckError
from armlattice.operation import Array, Operation, Size, Values
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.targets.base import SLOT

MOST_INSTRUCTIONS = 1_000_000

# No program of any target has anything at these addresses.
_RETURN_ADDRESS = 0x3000_0000
_FIRST_ARRAY = 0x4000_0000
_STACK = Region(0x7000_0000, 1 << 20, writable=True)
_ROOM_FOR_ARGUMENTS = 16
_THUMB_BIT = 1


class Output(NamedTuple):
    array: Array
    position: int
    value: Number
    stored_by: int
    """The address of the instruction that wrote it."""


@dataclass(frozen=True)
class Followed:
    """Every output as a formula."""

    machine: Machine
    inputs: Mapping[str, Sequence[Variable]]
    outputs: Sequence[Output]

    def assignment(self, values: Values) -> dict[Variable, Any]:
        """The inputs' variables, with the numbers that these arrays hold."""
        return {
            variable: number
            for name, variables in self.inputs.items()
            for variable, number in zip(variables, np.ravel(values[name]).tolist(), strict=True)
        }

    def evaluated(self, values: Values) -> list[int] | None:
        """The outputs for these inputs. It gives nothing if a variable leaves its bounds."""
        known = self.assignment(values)
        for variable in self.machine.variables:
            operands = [value_of(operand, known) for operand in variable.operands]
            known[variable] = variable.compute(*operands)
            if not variable.low <= known[variable] <= variable.high:
                return None
        return [value_of(output.value, known) for output in self.outputs]


class Follower:
    def __init__(self, program: Elf, lines: Sequence[Line]) -> None:
        self.program = program
        self.lines = {line.address: line for line in lines}
        self._instruction_set = program.built_for.instruction_set
        self._static = [
            Region(start, len(contents), writable, contents)
            for start, contents, writable in program.memory()
        ]
        self._steps: dict[int, tuple[Effect, int]] = {}
        """By address: an instruction's effect, and the address after it."""

    def machine(self, modulus: int, regions: Sequence[Region]) -> Machine:
        """One whose stack pointer and return address are set, and nothing else."""
        shape = A64 if self._instruction_set == "a64" else A32
        machine = Machine(shape, modulus, [*regions, *self._static], _STACK)
        machine.registers[shape.stack_pointer] = _STACK.start + _STACK.size - _ROOM_FOR_ARGUMENTS
        machine.registers[shape.link_register] = _RETURN_ADDRESS
        return machine

    def _step_at(self, machine: Machine, address: int) -> tuple[Effect, int]:
        if address not in self.lines:
            raise StuckError("leads to an address that holds no instruction")
        machine.address, line = address, self.lines[address]
        self._steps[address] = effect_of(line, self._instruction_set), address + line.size
        return self._steps[address]

    def run(self, machine: Machine, symbol: str) -> None:
        """After a StuckError, the machine's `address` is that of the instruction at fault."""
        address, steps = self.program.addresses[symbol] & ~_THUMB_BIT, self._steps
        for _ in range(MOST_INSTRUCTIONS):
            effect, machine.next = steps.get(address) or self._step_at(machine, address)
            machine.address = address
            effect(machine)
            address = machine.next
            if address == _RETURN_ADDRESS:
                return
        raise StuckError(f"is reached after {MOST_INSTRUCTIONS:,} others, which is the limit")


def _addresses(operation: Operation, size: Size, placement: Placement) -> dict[str, int]:
    request = Request(operation, dict(size), placement)
    addresses = {
        argument.name: _FIRST_ARRAY + index * SLOT + request.offset(index, argument)
        for index, argument in enumerate(operation.arguments)
        if isinstance(argument, Array)
    }
    if placement == "aliased":
        addresses |= {a.name: addresses[a.may_alias] for a in operation.arrays if a.may_alias}
    return addresses


def _pass_arguments(machine: Machine, words: Sequence[int]) -> None:
    shape = machine.shape
    in_registers, word_bytes = shape.argument_registers, shape.word_bits // 8
    machine.registers[: min(len(words), in_registers)] = words[:in_registers]
    top = machine.pointer(machine.registers[shape.stack_pointer])
    for index, word in enumerate(words[in_registers:]):
        machine.memory.put(top + index * word_bytes, word, word_bytes)


def _elements(array: Array, size: Size, start: int) -> range:
    """The address of each."""
    return range(start, start + array.bytes(size), np.dtype(array.dtype).itemsize)


class Call:
    """One call that is ready to be followed."""

    def __init__(
        self,
        follower: Follower,
        operation: Operation,
        size: Size,
        modulus: int,
        placement: Placement,
    ) -> None:
        self._follower, self._operation, self._size = follower, operation, size
        self._addresses = addresses = _addresses(operation, size, placement)
        regions = [
            Region(addresses[array.name], array.bytes(size), writable=array.use != "in")
            for array in sorted(operation.arrays, key=lambda array: array.use == "in")
        ]
        self.machine = follower.machine(modulus, regions)
        words = [
            addresses[each.name] if isinstance(each, Array) else size[each.name]
            for each in operation.arguments
        ]
        _pass_arguments(self.machine, words)
        self._inputs = {array.name: self._filled(array) for array in operation.inputs}

    def _filled(self, array: Array) -> list[Variable]:
        elements, (low, high) = self._places(array), array.span(self._size)
        variables = [Variable(low, high, degree=1) for _ in elements]
        for address, variable in zip(elements, variables, strict=True):
            self.machine.memory.put(address, formula_of(variable), elements.step)
        return variables

    def _places(self, array: Array) -> range:
        return _elements(array, self._size, self._addresses[array.name])

    def _outputs(self, array: Array) -> list[Output]:
        machine, elements, outputs = self.machine, self._places(array), []
        signed = np.dtype(array.dtype).kind == "i"
        for position, address in enumerate(elements):
            contents = machine.memory.load(address, elements.step)
            machine.address = machine.memory.stored_by(address)
            value = machine.exact(contents, 8 * elements.step, signed)
            outputs.append(Output(array, position, value, machine.address))
        return outputs

    def follow(self) -> Followed:
        self._follower.run(self.machine, self._operation.symbol)
        outputs = [output for array in self._operation.outputs for output in self._outputs(array)]
        return Followed(self.machine, self._inputs, outputs)
