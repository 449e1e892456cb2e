"""Reads the parameters of C functions from the debugging information of an object."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

_POINTER_BITS = 64
"""Also on 32-bit Arm, where only the widths of integers are of interest."""
_FLOATING = 4  # DW_ATE_float
_QUALIFIERS = {f"DW_TAG_{name}_type" for name in ("const", "volatile", "restrict")}


def _integer_bits(parameter: Any) -> int | None:
    """It gives nothing for a type that does not travel in one integer register."""
    if "DW_AT_type" not in parameter.attributes:
        return None
    kind = parameter.get_DIE_from_attribute("DW_AT_type")
    if kind.tag == "DW_TAG_typedef" or kind.tag in _QUALIFIERS:
        return _integer_bits(kind)
    if kind.tag == "DW_TAG_pointer_type":
        return _POINTER_BITS
    if kind.tag not in ("DW_TAG_base_type", "DW_TAG_enumeration_type"):
        return None
    encoding, bits = (
        kind.attributes.get("DW_AT_encoding"),
        8 * kind.attributes["DW_AT_byte_size"].value,
    )
    return None if (encoding and encoding.value == _FLOATING) or bits > _POINTER_BITS else bits


def parameter_bits(path: Path, functions: Collection[str]) -> dict[str, list[int]]:
    """The width of each parameter, for those of the functions that take only integers and pointers.

    The object must define them, or else call them: compilers describe a function that is called.
    """
    found: dict[str, list[int]] = {}
    with path.open("rb") as file:
        debugging = ELFFile(file).get_dwarf_info()
        for unit in debugging.iter_CUs() if debugging.has_debug_info else ():
            for entry in unit.get_top_DIE().iter_children():
                name = entry.attributes.get("DW_AT_name")
                is_function = (
                    entry.tag == "DW_TAG_subprogram" and "DW_AT_prototyped" in entry.attributes
                )
                if not (is_function and name and name.value.decode() in functions):
                    continue
                tags = ("DW_TAG_formal_parameter", "DW_TAG_unspecified_parameters")
                widths = [_integer_bits(each) for each in entry.iter_children() if each.tag in tags]
                # Some compilers list no parameters for a function that they only declare.
                if widths and None not in widths:
                    found[name.value.decode()] = [bits for bits in widths if bits]
    return found
