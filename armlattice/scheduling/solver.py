"""Calls SLOTHY, which is an optional extra, on straight runs of AArch64 instructions."""

import importlib
import importlib.util
import itertools
import logging
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from armlattice.catalog.core import AnyCore, Core
from armlattice.errors import CheckError, InputError

TARGET = "aarch64"
_MODELS = {
    "cortex-a55": "cortex_a55",
    "cortex-a72": "cortex_a72_frontend",
    "neoverse-n1": "neoverse_n1_experimental",
    "apple-m1": "apple_m1_firestorm_experimental",
}
"""SLOTHY's modules, for the cores that it has."""
_NEAREST = {"cortex-a53": "cortex-a55", "cortex-a76": "neoverse-n1", "neoverse-v1": "neoverse-n1"}
_AT_ONCE = 48
"""The solver's time grows steeply with the instructions, so more are taken in windows."""
_SECONDS_A_SOLUTION = 20
_HEXADECIMAL = re.compile(r"\b0x[0-9a-f]+\b")
_SPELLINGS = (
    (r"^(ld|st)ur ", r"\1r "),  # The assemblers choose between these two themselves.
    (r"\[(\w+)\]$", r"[\1, #0]"),
    (r"^mov (v\d+\.d\[\d\], x)", r"ins \1"),
)
"""Other ways to write an instruction, which SLOTHY may know instead."""


def require_slothy() -> None:
    if not importlib.util.find_spec("slothy"):
        raise InputError(
            "this needs SLOTHY, an optional extra of about 400 MB: install `armlattice[schedule]`, "
            "or in a checkout run `.venv/bin/pip install slothy==0.2.2`"
        )


def stand_in(name: str, cores: Mapping[str, AnyCore]) -> str:
    """The core whose model in SLOTHY serves for this one."""
    core = cores[name]
    if not isinstance(core, Core) or TARGET not in core.targets:
        raise InputError(f"schedule is for {TARGET} code, which {name} does not run")
    if name in _MODELS or name in _NEAREST:
        return _NEAREST.get(name, name)
    if core.extends:
        return stand_in(core.extends, cores)
    return "neoverse-n1" if core.pipeline.window else "cortex-a55"


def model_note(name: str, cores: Mapping[str, AnyCore]) -> str:
    used = stand_in(name, cores)
    reason = "" if used == name else f", since it has none of {name}"
    return f"SLOTHY's model {_MODELS[used]}{reason}"


@dataclass
class Solver:
    core: str
    """A core that SLOTHY has."""
    unknown: set[str] = field(default_factory=set)
    """The mnemonics that it could not take. Such an instruction stays where it is."""

    def __post_init__(self) -> None:
        logging.disable()  # It writes hundreds of lines for each instruction that it cannot read.
        self._slothy: Any = importlib.import_module("slothy")
        self._architecture: Any = importlib.import_module("slothy.targets.aarch64.aarch64_neon")
        self._model: Any = importlib.import_module(f"slothy.targets.aarch64.{_MODELS[self.core]}")
        self._line: Any = importlib.import_module("slothy.helper").SourceLine

    def _parsed(self, text: str) -> Any:
        """Nothing unless SLOTHY can both read the instruction and time it."""
        try:
            instruction, *_ = self._architecture.Instruction.parser(self._line(text))
            self._model.get_units(instruction)
            self._model.get_inverse_throughput(instruction)
            self._model.get_latency(instruction, 0, instruction)
        except Exception:  # It has no one class for these.
            return None
        return instruction

    def _known_form(self, text: str) -> str | None:
        text = _HEXADECIMAL.sub(lambda number: str(int(number[0], 16)), text)
        forms = [text, *(re.sub(old, new, text) for old, new in _SPELLINGS)]
        return next(filter(self._parsed, forms), None)

    def _optimised(self, run: Sequence[str]) -> list[str]:
        """It may use only the registers that the run writes, and leaves each with the same value.

        So nothing need be known of the code around the run.
        """
        parsed = list(map(self._parsed, run))
        written = {name for each in parsed for name in (*each.args_out, *each.args_in_out)}
        kinds = self._architecture.RegisterType
        every = {name for kind in kinds for name in kinds.list_registers(kind)}
        logger = logging.getLogger("slothy")
        slothy = self._slothy.Slothy(self._architecture, self._model, logger=logger)
        settings = slothy.config
        settings.outputs, settings.inputs_are_outputs = written, True
        settings.reserved_regs = every - written
        settings.allow_useless_instructions = settings.variable_size = True
        settings.selftest = False  # It needs LLVM's tools, and the variant faces every check here.
        settings.timeout = settings.retry_timeout = _SECONDS_A_SOLUTION
        settings.constraints.stalls_first_attempt = len(run)
        if len(run) > _AT_ONCE:
            settings.split_heuristic = True
            settings.split_heuristic_factor = math.ceil(len(run) / _AT_ONCE)
            settings.split_heuristic_estimate_performance = False
        slothy.load_source_raw("\n".join(run))
        try:
            slothy.optimize()
        except Exception as error:
            raise CheckError(f"SLOTHY found no schedule: {type(error).__name__}: {error}") from None
        lines = slothy.get_source_as_string(comments=False, indentation=False, tags=False)
        return [line.strip() for line in lines.splitlines() if line.strip()]

    def rescheduled(self, instructions: Sequence[str]) -> Iterator[str]:
        forms = ((text, self._known_form(text)) for text in instructions)
        for is_known, group in itertools.groupby(forms, key=lambda pair: bool(pair[1])):
            run = [form or text for text, form in group]
            if not is_known:
                self.unknown |= {text.split()[0] for text in run}
            yield from self._optimised(run) if is_known and run[1:] else run
