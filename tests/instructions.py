"""A form of every instruction that the prover has semantics for.

A line may hold several, such as a comparison and what reads its flags. Each gets random contents in
registers 0 to 3 and in the first vector registers. Register 4 points into an array.
"""

import itertools


def _forms(template, **choices):
    names = list(choices)
    lists = (each.split() if isinstance(each, str) else each for each in choices.values())
    return [
        template.format(**dict(zip(names, row, strict=True))) for row in itertools.product(*lists)
    ]


CONDITIONS = "eq ne hs lo mi pl vs vc hi ls ge lt gt le"
SHIFTS = "lsl lsr asr ror"


def _a64_integer():
    for r in "xw":
        a, b, c, d = (f"{r}{number}" for number in range(4))
        three = f"{a}, {b}, {c}"
        yield from _forms(
            f"{{op}} {three}", op="add sub and orr eor bic orn eon mul mneg udiv sdiv"
        )
        yield from _forms(f"{{op}} {three}, {{by}} #5", op="add sub", by="lsl lsr asr")
        yield from _forms(f"{{op}} {three}, {{by}} #13", op="and orr eor bic", by=SHIFTS)
        yield from _forms(f"{{op}} {a}, {b}, w2, {{by}} #2", op="add sub", by="sxtb sxth uxtb uxth")
        yield from _forms(f"{{op}} {a}, {b}, #0xff0", op="add sub and orr eor")
        yield from _forms(f"{{op}} {a}, {b}, #{{n}}", op=SHIFTS, n="1 16 31")
        yield from _forms(f"mov {c}, #70; {{op}} {three}", op=SHIFTS)
        yield from _forms(f"{{op}} {a}, {b}", op="mov mvn neg clz rbit rev")
        yield from _forms(f"{{op}} {a}, w1", op="sxtb sxth")
        yield from _forms(f"{{op}} {three}, {d}", op="madd msub")
        yield from _forms(f"{{op}} {a}, {b}, #3, #11", op="ubfx sbfx ubfiz sbfiz bfi bfxil")
        yield from _forms(f"{{op}} {a}, #0x8001, lsl #16", op="movz movn movk")
        yield from _forms(f"cmp {b}, {c}; {{op}} {three}, lt", op="csel csinc csinv csneg")
        yield from _forms(f"cmp {b}, #9; {{op}} {a}, {b}, hs", op="cinc cinv cneg")
        yield from _forms(f"{{op}} {b}, {c}; cset {a}, {{c}}", op="cmp cmn tst", c=CONDITIONS)
        yield from _forms(f"{{op}} {b}, #7; csetm {a}, {{c}}", op="cmp cmn", c=CONDITIONS)
        yield from _forms(f"{{op}} {three}; cset {d}, mi", op="adds subs ands bics")
        yield from _forms(f"cmp {b}, {d}; {{op}} {three}; cset {d}, hs", op="adc sbc adcs sbcs")
        yield from _forms(
            f"mov {d}, #{{n}}; cmp {d}, #1; {{op}} {b}, {c}, #9, eq; cset {a}, ge",
            op="ccmp ccmn",
            n="1 2",
        )
        yield from (f"extr {three}, #7", f"bfi {a}, {r}zr, #4, #9", f"negs {a}, {b}; cset {d}, vs")
    yield from ("sxtw x0, w1", "uxtb w0, w1", "uxth w0, w1", "add x0, x1, w2, sxtw", "movk x0, #1")
    yield from _forms("{s}{op} x0, w1, w2", s="s u", op="mull mnegl")
    yield from _forms("{s}{op} x0, w1, w2, x3", s="s u", op="maddl msubl")
    yield from _forms("{s}mulh x0, x1, x2", s="s u")
    yield from _forms("mov x1, #{n}; {op} 1f; mov x0, #1; 1:", n="0 4", op=["cbz x1,", "cbnz w1,"])
    yield from _forms("mov x1, #{n}; {op} x1, #2, 1f; mov x0, #1; 1:", n="3 4", op="tbz tbnz")
    yield from _forms("mov x1, #4; cmp x1, #{n}; b.gt 1f; mov x0, #1; 1:", n="3 4")
    yield from (
        "adr x0, 1f; br x0; mov x1, #1; 1:",
        "mov x9, x30; bl 1f; 1: mov x0, x30; mov x30, x9",
    )
    yield from ("adrp x0, 1f; 1:", "ldr x0, 1f; b 2f; 1: .quad 0x123456789a; 2:", "nop; hint #34")


def _a64_vector():
    for t in ("16b", "4h", "8h", "4s"):
        three = f"v0.{t}, v1.{t}, v2.{t}"
        yield from _forms(
            f"{{op}} {three}", op="add sub mul mla mls cmeq cmge cmgt cmhi cmhs cmtst addp"
        )
        yield from _forms(f"{{s}}{{op}} {three}", s="s u", op="qadd qsub hadd rhadd hsub min max")
        yield from _forms(f"{{op}}{{half}} {three}", op="zip uzp trn", half="1 2")
        yield from _forms(f"{{op}} v0.{t}, v1.{t}", op="neg abs rev64")
        yield from _forms(f"{{op}} v0.{t}, v1.{t}, #0", op="cmeq cmge cmgt cmle cmlt")
        yield from _forms(
            f"{{s}}{{op}} v0.{t}, v1.{t}, #{{n}}", s="s u", op="shr rshr sra rsra", n="1 8"
        )
        yield from _forms(f"{{op}} v0.{t}, v1.{t}, #5", op="shl sli sri")
        yield from _forms(
            f"movi v2.16b, #{{n}}; {{op}} {three}", n="3 0xfb 0x80", op="sshl ushl srshl urshl"
        )
        yield from (f"dup v0.{t}, w1", f"dup v0.{t}, v1.{t[-1]}[1]")
    for t, lane in (("8h", "h"), ("4s", "s")):
        highs = "sqdmulh sqrdmulh sqrdmlah sqrdmlsh"
        yield from _forms(f"{{op}} v0.{t}, v1.{t}, v2.{t}", op=highs)
        yield from _forms(f"{{op}} v0.{t}, v1.{t}, v2.{lane}[3]", op=f"mul mla mls {highs}")
        yield from _forms(f"{{op}} v0.{t}, #0x35, lsl #8", op="movi mvni orr bic")
    for wide, narrow, half in (
        ("4s", "4h", ""),
        ("4s", "8h", "2"),
        ("2d", "2s", ""),
        ("2d", "4s", "2"),
    ):
        w, n = f"v0.{wide}", f"v0.{narrow}"
        yield from _forms(
            f"{{s}}{{op}}{half} {w}, v1.{narrow}, v2.{narrow}",
            s="s u",
            op="addl subl mull mlal mlsl",
        )
        yield from _forms(f"{{s}}mlal{half} {w}, v1.{narrow}, v2.{narrow[-1]}[1]", s="s u")
        yield from _forms(f"{{s}}{{op}}{half} {w}, v1.{wide}, v2.{narrow}", s="s u", op="addw subw")
        yield from _forms(f"{{s}}shll{half} {w}, v1.{narrow}, #{{n}}", s="s u", n="0 3")
        yield from _forms(f"{{op}}{half} {n}, v1.{wide}", op="xtn sqxtn uqxtn")
        yield from _forms(f"{{op}}{half} {n}, v1.{wide}, #{{n}}", op="shrn rshrn", n="3 16")
        yield from _forms(f"{{op}}{half} {n}, v1.{wide}, v2.{wide}", op="addhn raddhn subhn")
    yield from _forms(
        "{op} v0.{t}, v1.{t}, v2.{t}", op="and orr eor bic orn bsl bit bif", t="8b 16b"
    )
    yield from _forms(
        "cmgt v3.8h, v1.8h, #0; {op}",
        op=["bsl v3.16b, v1.16b, v2.16b", "bit v0.16b, v1.16b, v3.16b"],
    )
    yield from _forms("{op} v0.2d, v1.2d, v2.2d", op="add sub cmgt trn1 zip2")
    yield from _forms("{op} v0.2d, v1.2d, #33", op="sshr ushr shl")
    yield from (
        *("mvn v0.16b, v1.16b", "mov v0.16b, v1.16b", "rev16 v0.16b, v1.16b", "rev32 v0.8h, v1.8h"),
        *(
            "ext v0.16b, v1.16b, v2.16b, #5",
            "ext v0.8b, v1.8b, v2.8b, #2",
            "shll v0.4s, v1.4h, #16",
        ),
        *("movi v0.2d, #0xff00ff0000ffff", "movi d0, #0xff", "movi v0.4s, #0x12, msl #8"),
        *("mov v0.h[5], w1", "mov v0.s[1], v1.s[2]", "mov s0, v1.s[3]", "umov w0, v1.h[7]"),
        *("smov x0, v1.h[2]", "smov w0, v1.b[9]", "mov x0, v1.d[1]", "fmov s0, w1", "fmov x0, d1"),
        *(
            "fmov v0.d[1], x1",
            "add d0, d1, d2",
            "addv h0, v1.8h",
            "addp d0, v1.2d",
            "sqrdmulh h0, h1, h2",
        ),
        "mov w1, #0x2111; dup v3.8h, w1; tbl v0.16b, {v1.16b, v2.16b}, v3.16b",
    )


def _a64_memory():
    places = ["[x4, #16]", "[x4, #-3]", "[x4, #8]!", "[x4], #-8"]
    yield from _forms(
        "{op}, {at}", op=["ldr x0", "ldr w0", "ldrh w0", "ldrb w0", "ldr q0"], at=places
    )
    yield from _forms("{op}, {at}", op=["ldrsw x0", "ldrsh x0", "ldrsh w0", "ldrsb w0"], at=places)
    yield from _forms(
        "{op}, {at}", op=["str x0", "str w0", "strh w0", "strb w0", "str q0"], at=places
    )
    yield from _forms("{op} {r}0, [x4, #8]", op="ldr str", r="b h s d")
    yield from _forms(
        "{op} {r}0, {r}1, {at}", op="ldp stp", r="w x d q", at=["[x4, #-32]!", "[x4], #16"]
    )
    yield from _forms("mov w1, #-3; {op} w0, [x4, w1, sxtw #2]", op="ldr str")
    yield from ("mov x1, #3; ldrh w0, [x4, x1, lsl #1]", "ldpsw x0, x1, [x4]", "ldnp q0, q1, [x4]")
    for count, t in itertools.product((1, 2, 3, 4), ("8h", "2s")):
        whole = ", ".join(f"v{number}.{t}" for number in range(count))
        lanes = ", ".join(f"v{number}.{t[-1]}" for number in range(count))
        yield from (f"ld{count}r {{{whole}}}, [x4]", f"mov x1, #6; ld1 {{{whole}}}, [x4], x1")
        for op in ("ld", "st"):
            yield f"{op}1 {{{whole}}}, [x4], #{count * (16 if t == '8h' else 8)}"
            yield from (f"{op}{count} {{{whole}}}, [x4]", f"{op}{count} {{{lanes}}}[1], [x4]")


def _a32_integer(thumb):
    three = "r0, r1, r2"
    both = "add sub rsb and orr eor bic" + " orn" * thumb
    yield from _forms(f"{{op}} {three}", op=f"{both} mul udiv sdiv")
    yield from _forms(f"{{op}} {three}, {{by}} #9", op=both, by=SHIFTS)
    yield from _forms("{op} r0, r1, #0xff000", op=both)
    yield from _forms("{op} r0, r1, #{n}", op=SHIFTS, n="1 16 31")
    yield from _forms(f"mov r2, #{{n}}; {{op}} {three}", op=SHIFTS, n="0 5 32 260")
    yield from _forms("{op} r0, r1", op="mov mvn clz rbit rev sxtb sxth uxtb uxth")
    yield from _forms("{op} r0, r1, ror #16", op="sxth uxtb mvn")
    yield from _forms(f"{{op}} {three}", op="sxtab sxtah uxtab uxtah pkhbt")
    yield from _forms("{op} r0, r1, #3, #11", op="ubfx sbfx bfi")
    yield from ("bfc r0, #4, #9", "movw r0, #0x8001", "movt r0, #0x8001", "asr r0, r1, #32", "nop")
    yield from (f"pkhbt {three}, lsl #16", f"pkhtb {three}, asr #16", f"pkhtb {three}, asr #20")
    yield from _forms("{op} r1, r2; it {c}; add{c} r0, r0, #7", op="cmp cmn", c=CONDITIONS)
    yield from _forms("{op} r1, r2; ite {c}", op="tst teq", c=["mi; movmi r0, r3; movpl r0, #1"])
    yield from _forms(f"{{op}}s {three}; it {{c}}; mov{{c}} r3, #1", op="add sub rsb", c="hs mi vs")
    setters = [
        *("ands r0, r1, r2", "eors r0, r0, r1", "lsls r0, r1, #3", "lsrs r0, r1, #3"),
        *("asrs r0, r1, #32", "orrs r0, r1, r2, lsr #4", "muls r0, r1, r0", "movs r0, #0"),
        *("adcs r0, r1", "sbcs r0, r1"),
    ]
    yield from _forms("cmp r0, r3; {op}; it {c}; mov{c} r3, #1", c="hs eq vs", op=setters)
    yield from _forms("mov r1, #4; cmp r1, #{n}; bgt 1f; mov r0, #1; 1:", n="3 4")
    yield from ("mov r12, lr; bl 1f; 1: mov r0, lr; mov lr, r12", "adr r0, 1f; b 1f; .align 2; 1:")
    yield "ldr r0, 1f; b 2f; .align 2; 1: .word 0x12345678; 2:"
    if thumb:
        yield from ("adds r0, #200", "addw r0, r1, #4001", "subw r0, r1, #4001", "lsls r0, r0, #1")
        yield from _forms("movs r1, #{n}; {op} r1, 1f; movs r0, #1; 1:", n="0 4", op="cbz cbnz")
        yield "movs r1, #1; tbb [pc, r1]; 1: .byte 1, 2; movs r0, #1; nop"
        yield "movs r1, #1; tbh [pc, r1, lsl #1]; 1: .hword 2, 3; movs r0, #1; nop"
    else:
        yield from (
            "mov r3, #7; add r0, r1, r2, lsl r3",
            f"cmp r0, r3; rsc {three}",
            "add r0, pc, #8",
        )


def _a32_dsp():
    pairs = "bb bt tb tt"
    yield from _forms("{op} r0, r1, r2", op="smmul smmulr smulwb smulwt smuad smuadx smusd smusdx")
    yield from _forms("smul{p} r0, r1, r2", p=pairs)
    yield from _forms("{op}{p} r0, r1, r2, r3", op="smla smlal", p=pairs)
    yield from _forms(
        "{op} r0, r1, r2, r3",
        op="mla mls smull umull smlal umlal umaal smmla smmlar smmls smmlsr smlawb smlawt "
        "smlad smladx smlsd smlsdx smlald smlaldx smlsld smlsldx",
    )
    yield "asr r1, r1, #3; movw r2, #0x10000 - 3329; mul r0, r1, r2"
    yield from _forms("sh{op} r0, r1, r2", op="add16 sub16 asx sax")
    yield from _forms("{s}{op} r0, r1, r2; sel r3, r3, r1", s="s u", op="add16 sub16 asx sax")


def _a32_memory(thumb):
    places = ["[r4, #12]", "[r4, #-4]", "[r4, #8]!", "[r4], #-8"]
    yield from _forms("{op} r0, {at}", op="ldr ldrb ldrh ldrsb ldrsh str strb strh", at=places)
    yield from _forms("{op} r0, r1, {at}", op="ldrd strd", at=places)
    yield from _forms("mov r1, #3; {op} r0, [r4, r1, lsl #2]", op="ldr str")
    yield from _forms("{op} {r}1, [r4, #-8]", op="vldr vstr", r="s d")
    modes = "ia db" if thumb else "ia db ib da"
    yield from _forms(
        "{op}{mode} r4{back}, {{r0, r2, r3}}", op="ldm stm", mode=modes, back=["", "!"]
    )
    yield from _forms("{op}{mode} r4!, {{{r}1-{r}3}}", op="vldm vstm", mode="ia db", r="s d")
    yield from ("push {r0, r1}; pop {r2, r3}", "push {r0}; pop {r3}", "vpush {d0-d1}; vpop {s4-s7}")
    yield from _forms(
        "vmov {to}", to=["s1, r0", "r0, s3", "d1, r0, r1", "r0, r1, d1", "s1, s2, r0, r1"]
    )
    yield "vmov.f32 s0, s3"
    if not thumb:
        yield from ("vmov.32 d1[1], r0", "vmov.32 r0, d1[1]")
        yield from ("mov r1, #4; ldr r0, [r4, -r1]", "mov r1, #4; strh r0, [r4], -r1")


def _a32_vector():
    for bits, r in ((8, "q"), (16, "d"), (16, "q"), (32, "q")):
        three, two = f"{r}0, {r}1, {r}2", f"{r}0, {r}1"
        yield from _forms(f"v{{op}}.i{bits} {three}", op="add sub mul mla mls ceq")
        yield from _forms(
            f"v{{op}}.{{s}}{bits} {three}", s="s u", op="qadd qsub hadd rhadd hsub min max cge cgt"
        )
        yield from _forms(f"v{{op}}.s{bits} {two}, #0", op="cge cgt cle clt")
        yield from _forms(f"v{{op}}.s{bits} {two}", op="neg abs")
        yield from _forms(f"v{{op}}.{bits} {two}", op="zip uzp trn rev64")
        yield from _forms(
            f"v{{op}}.{{s}}{bits} {two}, #{{n}}", s="s u", op="shr rshr sra rsra", n="1 8"
        )
        yield from _forms(f"v{{op}}{bits} {two}, #5", op="shl.i sli. sri.")
        yield from _forms(
            f"vmov.i8 {r}2, #{{n}}; v{{op}}{bits} {three}", n="3 0xfb", op="shl.s shl.u rshl.s"
        )
        yield from (f"vtst.{bits} {three}", f"vext.{bits} {three}, #1", f"vpadd.i{bits} d0, d2, d4")
        yield from (f"vdup.{bits} {r}0, r1", f"vdup.{bits} {r}0, d2[1]")
    for bits in (16, 32):
        wide = 2 * bits
        yield from _forms(f"v{{op}}.s{bits} q0, q1, {{b}}", op="qdmulh qrdmulh", b=["q2", "d4[1]"])
        yield from _forms(f"v{{op}}.i{bits} q0, q1, d4[1]", op="mul mla mls")
        yield from _forms(f"v{{op}}.{{s}}{bits} q0, d2, d4", s="s u", op="addl subl mull mlal mlsl")
        yield from _forms(f"v{{op}}.{{s}}{bits} q0, q1, d4", s="s u", op="addw subw")
        yield from _forms("v{op}", op=[
            *(f"mlal.s{bits} q0, d2, d4[1]", f"movl.s{bits} q0, d2", f"movl.u{bits} q0, d2"),
            *(f"shll.s{bits} q0, d2, #3", f"movn.i{wide} d0, q1", f"qmovn.s{wide} d0, q1"),
            *(f"qmovn.u{wide} d0, q1", f"shrn.i{wide} d0, q1, #5", f"rshrn.i{wide} d0, q1, #16"),
        ])  # fmt: skip
        yield from _forms(f"v{{op}}.i{wide} d0, q1, q2", op="addhn raddhn subhn")
        yield from _forms(f"v{{op}}.i{bits} q0, #0x3500", op="mov mvn orr bic")
    yield from _forms("v{op} {r}0, {r}1, {r}2", op="and orr eor bic orn bsl bit bif", r="d q")
    yield from (
        *("vmvn q0, q1", "vmov q0, q1", "vswp d0, d3", "vswp q0, q1", "vmov.i64 d0, #0xff00ff"),
        *("vrev16.8 q0, q1", "vrev32.16 q0, q1", "vmov.s16 r0, d1[3]", "vmov.u8 r0, d1[5]"),
        *("vmov.16 d1[2], r0", "vmov.f64 d0, d3", "vadd.i64 q0, q1, q2", "vshr.s64 q0, q1, #33"),
        "movw r1, #0x1109; vdup.16 d5, r1; vtbl.8 d0, {d2, d3}, d5",
    )
    for op in ("vld", "vst"):
        for members, lists in enumerate(
            (["d0", "d0-d3", "d1[1]"], ["d0, d1", "d0, d2", "d0-d3", "d0[1], d2[1]"]), 1
        ):
            yield from _forms(
                f"{op}{members}.16 {{{{{{r}}}}}}, {{at}}", r=lists, at=["[r4]", "[r4]!"]
            )
        yield from (f"{op}3.16 {{d0-d2}}, [r4]", f"{op}4.32 {{d0, d2, d4, d6}}, [r4]!")
        yield f"mov r1, #24; {op}1.32 {{d0, d1}}, [r4:64], r1"
    yield from (
        "vld1.16 {d0[]}, [r4]!",
        "vld1.32 {d0[], d1[]}, [r4]!",
        "vld2.16 {d0[], d1[]}, [r4]",
    )


FORMS = {
    "aarch64": [*_a64_integer(), *_a64_vector(), *_a64_memory()],
    "armv7": [*_a32_integer(thumb=False), *_a32_dsp(), *_a32_memory(thumb=False), *_a32_vector()],
    "cortex-m4": [*_a32_integer(thumb=True), *_a32_dsp(), *_a32_memory(thumb=True)],
}
