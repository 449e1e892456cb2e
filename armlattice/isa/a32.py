"""Armv7 in the Arm and Thumb encodings, from the text that Capstone prints."""

import re
from dataclasses import replace

from armlattice.isa.instruction import FLAGS, VECTOR, Instruction, by_class

SP, LR, PC = 13, 14, 15

_INTEGER = by_class(
    nop="nop hint",
    move="mov movw adr",
    alu="add addw sub subw rsb and orr orn eor bic mvn clz movt",
    alu_flags="cmp cmn tst teq adc sbc rsc sel uadd8 uadd16 sadd16 usub8 usub16 ssub16 "
    "uasx usax sasx ssax sadd8 ssub8",
    alu_shifted="uxtab uxtah sxtab sxtah pkhbt pkhtb ssat usat ssat16 usat16 sxtab16 uxtab16",
    shift="lsl lsr asr ror rrx sbfx ubfx sxtb sxth uxtb uxth uxtb16 sxtb16 rbit rev rev16 revsh",
    bit_insert="bfi bfc",
    multiply="mul smull umull smulbb smulbt smultb smultt smulwb smulwt smmul smmulr smuad smusd "
    "smuadx smusdx",
    multiply_add="mla mls smlal umlal umaal smlabb smlabt smlatb smlatt smlawb smlawt smmla smlad "
    "smlalbb smladx smlsd smlsdx smmlar",
    divide="udiv sdiv",
    branch="b bl bx blx cbz cbnz",
    load="ldr ldrd ldm ldmib ldmdb ldmda pop tbb tbh",
    load_narrow="ldrb ldrh ldrsb ldrsh",
    store="str strb strh strd stm stmib stmdb stmda push",
    prefetch="pld pldw",
)
_VECTOR = by_class(
    vector_move="vmov",
    vector_logic="vand vorr vorn veor vbic vmvn",
    vector_add="vadd vsub vneg vceq vcge vcgt vcle vclt vtst vmax vmin vpmax vpmin vhadd vhsub "
    "vrhadd vbsl vbit vbif vcnt vclz vcls",
    vector_add_long="vaddl vsubl vaddw vsubw vpadd vpaddl",
    vector_add_saturate="vqadd vqsub vabs vqabs vqneg vabd vabdl vaddhn vsubhn vraddhn vrsubhn",
    vector_accumulate="vaba vabal vpadal vrsra",
    vector_shift="vshl vshr vshll vmovl",
    vector_shift_insert="vsli vsri",
    vector_shift_round="vrshr vrshl vsra",
    vector_shift_saturate="vqshl vqshlu vqrshl",
    vector_narrow="vmovn",
    vector_narrow_shift="vshrn",
    vector_narrow_saturate="vrshrn vqmovn vqmovun vqshrn vqshrun vqrshrn vqrshrun",
    vector_permute="vzip vuzp vtrn vswp vext vrev16 vrev32 vrev64 vdup",
    vector_table="vtbl vtbx",
    vector_multiply="vmul vqdmulh vqrdmulh",
    vector_multiply_add="vmla vmls",
    vector_multiply_long="vmull vqdmull",
    vector_multiply_add_long="vmlal vmlsl vqdmlal vqdmlsl",
    vector_load="vldr vldmia vldmdb vpop vld1 vld2 vld3 vld4",
    vector_store="vstr vstmia vstmdb vpush vst1 vst2 vst3 vst4",
    float_add="vcvt vcmp vcmpe vmrs",
    float_multiply="vnmul",
    float_multiply_add="vfma vfms vnmla vnmls",
    float_divide="vdiv vsqrt",
    aes="aese aesd aesmc aesimc",
    sha2="sha1c sha1h sha1m sha1p sha1su0 sha1su1 sha256h sha256h2 sha256su0 sha256su1",
)
_KNOWN = _INTEGER | _VECTOR
_CONDITIONS = set("eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le".split())  # noqa: SIM905
_COMPARES = {"cmp", "cmn", "tst", "teq", "vcmp", "vcmpe", "vmrs"}
_TWO_RESULTS = {"smull", "umull", "smlal", "umlal", "umaal", "smlalbb"}
_KEEPS_OLD = re.compile(r"movt|bf[ic]|vb(sl|it|if)|vs[lr]i|vtbx|vr?sra|vaba|vpadal|aes[ed]$|sha")
_AS_FLOAT = {
    "vector-add": "float-add",
    "vector-add-long": "float-add",
    "vector-add-saturate": "float-add",
    "vector-multiply": "float-multiply",
    "vector-multiply-add": "float-multiply-add",
}
_REGISTER = re.compile(r"\b(?:([rsdq])(\d+)|(sb|sl|fp|ip|sp|lr|pc))\b")
_NAMED = {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": SP, "lr": LR, "pc": PC}


def _operands(text: str) -> list[tuple[int, ...]]:
    """The registers behind each operand: a q register is two d registers, an s half of one."""
    found: list[tuple[int, ...]] = []
    for letter, digits, named in _REGISTER.findall(text):
        number = _NAMED[named] if named else int(digits)
        if letter == "q":
            found.append((VECTOR + 2 * number, VECTOR + 2 * number + 1))
        elif letter in ("d", "s"):
            found.append((VECTOR + (number if letter == "d" else number // 2),))
        else:
            found.append((number,))
    return found


def _registers(text: str) -> tuple[int, ...]:
    return sum(_operands(text), ())


def _split(mnemonic: str) -> tuple[str, bool, bool]:
    """The bare mnemonic, whether it is conditional, and whether it has the S suffix."""
    forms = [(mnemonic, False)]
    if mnemonic[-2:] in _CONDITIONS:
        forms.append((mnemonic[:-2], True))
    for name, conditional in forms:
        if name in _KNOWN:
            return name, conditional, False
    for name, conditional in forms:
        if name.endswith("s") and name[:-1] in _INTEGER:
            return name[:-1], conditional, True
    return "", False, False


def _memory(name: str, suffix: str, operands: str) -> Instruction:
    kind = _KNOWN[name]
    loads, lane = "load" in kind, False
    if name in ("tbb", "tbh") or kind == "prefetch":
        return Instruction(kind, writes=(PC,) * loads, addresses=_registers(operands), bytes=1)
    if name.endswith(("push", "pop")):
        data, address = operands, "sp!"
    elif "ldm" in name or "stm" in name:
        address, _, data = operands.partition(", ")
    else:
        data, _, address = operands.partition(", [")
    moved, base = _registers(data), _registers(address)
    if name[-1].isdigit():
        lane = "[" in data
        size = len(moved) * (int(suffix) // 8 if lane else 8)
        if lane and loads:
            kind, size = "vector-load-lane", int(name[-1]) * int(suffix) // 8
        elif not lane and name[-1] in "34":
            kind += "-structures"
        elif loads and name[-1] == "2":
            kind += "-pairs"
    elif name[0] == "v":
        size = len(moved) * (8 if data.lstrip("{")[0] == "d" else 4)
    else:
        size = {"b": 1, "h": 2}.get(name[-1], 4) if name[2] == "r" else 4
        size *= len(moved)
    updates = address.endswith("!") or "], " in address
    return Instruction(
        kind,
        reads=moved if not loads or (lane and "[]" not in data) else (),
        writes=moved if loads else (),
        addresses=base,
        writeback=base[:1] if updates else (),
        bytes=size,
    )


def _vector(name: str, suffix: str, operands: str) -> Instruction:
    kind, each = _VECTOR[name], _operands(operands)
    if name in _COMPARES:
        return Instruction(kind, sum(each, ()) or (FLAGS,), (FLAGS,))
    results, steps = 1, 1
    integers = [registers[0] < VECTOR for registers in each]
    if any(integers):
        kind = "from-vector" if integers[0] else "to-vector"
        results = integers.index(not integers[0])
    elif name in ("vzip", "vuzp", "vtrn", "vswp"):
        results = steps = 2  # each makes two registers, where AArch64 needs two instructions
    elif name == "vorr" and len(set(each[1:])) == 1:
        kind = "vector-move"
    elif name == "vshl" and "#" not in operands:
        kind = "vector-shift-insert"
    elif suffix.startswith("p"):
        kind = "carryless"
    elif suffix.startswith("f"):
        kind = _AS_FLOAT.get(kind, kind)
    writes, reads = sum(each[:results], ()), sum(each[results:], ())
    into_lane = "[" in operands.partition(",")[0]
    if (
        steps == 2
        or into_lane
        or _KEEPS_OLD.match(name)
        or (name in ("vorr", "vbic") and not reads)
    ):
        reads += writes
    half = "narrow" in kind or kind == "to-vector"
    return Instruction(
        kind,
        reads,
        writes,
        accumulators=writes if "multiply-add" in kind else (),
        wide=not half and "q" in operands,
        words=kind.startswith("vector-multiply") and suffix.endswith("32"),
        by_lane=kind.startswith("vector-multiply") and "[" in operands,
        steps=len(reads) // 2 if kind == "vector-table" else steps,
        extension=kind if kind in ("aes", "sha2") else "aes" if suffix == "p64" else "",
    )


def _integer(name: str, operands: str, sets_flags: bool) -> Instruction:
    kind, registers = _INTEGER[name], _registers(operands)
    if kind == "branch":
        links = (LR,) if name in ("bl", "blx") else ()
        return Instruction(kind, registers, links, branch=True, conditional=name.startswith("cb"))
    results = 0 if name in _COMPARES else 2 if name in _TWO_RESULTS else 1
    writes, reads = registers[:results], registers[results:]
    # Thumb's two-operand forms read their result too.
    binary = kind.startswith("alu") and name not in ("mvn", "clz")
    if _KEEPS_OLD.match(name) or (binary and operands.count(",") == 1):
        reads += writes
    if kind.startswith("alu") and re.search(r", (ls[lr]|asr|ror|rrx)\b", operands):
        kind = "alu-shifted"
    elif name in ("lsl", "lsr", "asr", "ror") and "#" not in operands:
        kind = "shift-register"
    elif sets_flags and kind in ("alu", "move"):
        kind = "alu-flags"
    accumulators: tuple[int, ...] = ()
    if kind == "multiply-add":
        reads, accumulators = reads[:2], writes if results == 2 else reads[2:]
    return Instruction(
        kind,
        reads + ((FLAGS,) if name in ("adc", "sbc", "rsc", "rrx", "sel") else ()),
        writes + ((FLAGS,) if sets_flags or name in _COMPARES else ()),
        accumulators,
    )


def decode(mnemonic: str, operands: str) -> Instruction:
    if re.fullmatch(r"it[te]*", mnemonic):
        return Instruction("nop")
    stem, _, suffix = mnemonic.partition(".")
    name, conditional, sets_flags = _split(stem)
    if not name:
        return Instruction()
    if re.search("load|store|prefetch", _KNOWN[name]):
        decoded = _memory(name, suffix, operands)
    elif name in _VECTOR:
        decoded = _vector(name, suffix, operands)
    else:
        decoded = _integer(name, operands, sets_flags)
    decoded = replace(
        decoded,
        branch=decoded.branch or PC in decoded.writes,
        writes=tuple(register for register in decoded.writes if register != PC),
    )
    if conditional and decoded.branch:
        return replace(decoded, accumulators=(FLAGS,), conditional=True)
    if conditional:
        kind = "alu-flags" if decoded.kind in ("alu", "move") else decoded.kind
        return replace(decoded, kind=kind, reads=(*decoded.reads, FLAGS))
    return decoded
