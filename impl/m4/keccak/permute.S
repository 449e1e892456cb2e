// void keccak_permute_interleaved(uint32_t words[50])
// Keccak-f[1600] in place, on lanes split into their even and their odd bits, so that a rotation of
// a lane is two of words. Constant time.
//
// Without LAZY it has the form of the Keccak team's code for this core, which the paper uses: a
// parity loads each word when it needs it, and each rotation is an instruction of its own.
// With LAZY, all loads come in runs, and no word is ever rotated, after Adomnicai (2023). The assembler
// tracks what rotation each word still owes, and the next instruction's shifted operand pays it.
// The debts repeat from round to round, so the state is simply kept with them: keccak_owed lists them.
#include "asm.h"

#ifndef LAZY
#define LAZY 0
#endif

state   .req r0
temp    .req lr
.macro name alias, register
    \alias .req \register
.endm
name b0, r1; name b1, r2; name b2, r3; name b3, r4; name b4, r5
// Theta's ten words have seven registers. Those of columns 1 to 3 take turns, from the stack.
name theta00, r6; name theta01, r7; name theta40, r8; name theta41, r9
name theta10, r10; name theta11, r10; name theta20, r11; name theta21, r11
name theta30, r12; name theta31, r12
#define SPILLED(x, h) 8 * x + 4 * h - 8
#define CONSTANTS 24
#define FRAME 28

.macro emit instruction:vararg
    .if .Lemitting
        \instruction
    .endif
.endm

// to = a OP b, where the result owes what a does.
// [owed
.macro combine op, to, a, owed_a, b, owed_b
    .if (\owed_a - \owed_b) & 31
        emit \op\().w \to, \a, \b, ror #(\owed_a - \owed_b) & 31
    .else
        emit \op\().w \to, \a, \b
    .endif
.endm
// owed]

// A store costs nothing extra just after a load, so LAZY holds one back until then.
.macro store_later base, at
    .set .Lheld, LAZY * (1 + \base)
    .set .Lheld_at, \at
    .if !LAZY
        store_now \base, \at
    .endif
.endm
.macro store_now base, at
    .if \base
        emit str.w temp, [sp, #\at]
    .else
        emit str.w temp, [state, #\at]
    .endif
.endm
.macro release
    .if .Lheld
        store_now .Lheld - 1, .Lheld_at
    .endif
    .set .Lheld, 0
.endm

// Half h of column x's parity. It takes its debt from row a, whose lane came from column 1, or is
// lane 0. So every debt derives from lane 0, which owes nothing, and none can drift.
.macro parity to, x, h, a, b, c, d, e
    .set .Lparity\x\h, .Lowed\x\a\h
    .if LAZY
        emit ldr.w b0, [state, #.Lat\x\b\h]
        emit ldr.w b1, [state, #.Lat\x\c\h]
        emit ldr.w b2, [state, #.Lat\x\d\h]
        emit ldr.w b3, [state, #.Lat\x\e\h]
        .ifc \to, temp
            release
        .endif
    .endif
    emit ldr.w \to, [state, #.Lat\x\a\h]
    release
    add_word \to, b0, \x, \b, \h; add_word \to, b1, \x, \c, \h
    add_word \to, b2, \x, \d, \h; add_word \to, b3, \x, \e, \h
.endm
.macro add_word to, from, x, y, h
    .if !LAZY
        ldr.w \from, [state, #.Lat\x\y\h]
    .endif
    combine eor, \to, \to, .Lparity\x\h, \from, .Lowed\x\y\h
.endm

// Theta's word for column x, from the parities of the columns on its left and its right.
.macro theta to, x, h, left, left_owed, right, right_owed
    .set .Ltheta\x\h, \left_owed
    .set .Lrotated, \right_owed + 1 - \h
    combine eor, \to, \left, \left_owed, \right, .Lrotated
.endm

// Each parity serves two neighbouring words, in one cycle through all ten.
.macro thetas
    parity b4, 0, 0, 0, 1, 2, 3, 4
    parity theta31, 2, 1, 3, 0, 1, 2, 4
    theta theta10, 1, 0, b4, .Lparity00, theta31, .Lparity21
    parity theta00, 4, 0, 4, 0, 1, 2, 3
    theta theta31, 3, 1, theta31, .Lparity21, theta00, .Lparity40
    emit str.w theta10, [sp, #SPILLED(1, 0)]
    emit str.w theta31, [sp, #SPILLED(3, 1)]
    parity theta21, 1, 1, 0, 1, 2, 3, 4
    theta theta00, 0, 0, theta00, .Lparity40, theta21, .Lparity11
    parity theta40, 3, 0, 1, 0, 2, 3, 4
    theta theta21, 2, 1, theta21, .Lparity11, theta40, .Lparity30
    parity theta01, 0, 1, 0, 1, 2, 3, 4
    theta theta40, 4, 0, theta40, .Lparity30, theta01, .Lparity01
    parity theta41, 2, 0, 3, 0, 1, 2, 4
    theta temp, 1, 1, theta01, .Lparity01, theta41, .Lparity20
    store_later 1, SPILLED(1, 1)
    parity theta01, 4, 1, 4, 0, 1, 2, 3
    theta temp, 3, 0, theta41, .Lparity20, theta01, .Lparity41
    store_later 1, SPILLED(3, 0)
    parity theta41, 1, 0, 0, 1, 2, 3, 4
    theta theta01, 0, 1, theta01, .Lparity41, theta41, .Lparity10
    emit mov.w temp, theta41
    parity theta41, 3, 1, 1, 0, 2, 3, 4
    theta temp, 2, 0, temp, .Lparity10, theta41, .Lparity31
    store_later 1, SPILLED(2, 0)
    theta theta41, 4, 1, theta41, .Lparity31, b4, .Lparity00
    .set .Lpresent1, 0; .set .Lpresent2, 1; .set .Lpresent3, 1
.endm

// Rho by an odd amount exchanges a lane's halves. Calls `step k, x, y, half, rho` for the word that
// goes to column k.
.macro source step, k, x, y, rho
    .if (\rho & 1) ^ .Lhalf
        \step \k, \x, \y, 1, \rho
    .else
        \step \k, \x, \y, 0, \rho
    .endif
.endm
.macro sources step, row
    .if \row == 0
        source \step, 0, 0, 0, 0; source \step, 1, 1, 1, 44; source \step, 2, 2, 2, 43
        source \step, 3, 3, 3, 21; source \step, 4, 4, 4, 14
    .elseif \row == 1
        source \step, 0, 3, 0, 28; source \step, 1, 4, 1, 20; source \step, 2, 0, 2, 3
        source \step, 3, 1, 3, 45; source \step, 4, 2, 4, 61
    .elseif \row == 2
        source \step, 0, 1, 0, 1; source \step, 1, 2, 1, 6; source \step, 2, 3, 2, 25
        source \step, 3, 4, 3, 8; source \step, 4, 0, 4, 18
    .elseif \row == 3
        source \step, 0, 4, 0, 27; source \step, 1, 0, 1, 36; source \step, 2, 1, 2, 10
        source \step, 3, 2, 3, 15; source \step, 4, 3, 4, 56
    .else
        source \step, 0, 2, 0, 62; source \step, 1, 3, 1, 55; source \step, 2, 4, 2, 39
        source \step, 3, 0, 3, 41; source \step, 4, 1, 4, 2
    .endif
.endm

.macro fetch k, x, y, h, rho
    .if \x % 4
        .if .Lpresent\x != \h
            emit ldr.w theta\x\h, [sp, #SPILLED(\x, \h)]
            .set .Lpresent\x, \h
        .endif
    .endif
    emit ldr.w b\k, [state, #.Lat\x\y\h]
    .set .Lfree\x, .Lat\x\y\h
.endm

.macro move k, x, y, h, rho
    .if \rho
        combine eor, b\k, theta\x\h, .Ltheta\x\h, b\k, .Lowed\x\y\h
        .set .Lb\k, .Ltheta\x\h + (\rho + 1 - .Lhalf) / 2
    .else
        combine eor, b\k, b\k, 0, theta\x\h, .Ltheta\x\h
        .set .Lb\k, 0
    .endif
    .if !LAZY * (.Lb\k & 31)
        ror.w b\k, b\k, #-.Lb\k & 31
        .set .Lb\k, 0
    .endif
.endm

// The result takes the place of the word that was read from its column. Four rounds bring all home.
.macro chi y, h, x, next, far
    release
    combine bic, temp, b\far, .Lb\far, b\next, .Lb\next
    combine eor, temp, b\x, .Lb\x, temp, .Lb\far
    .set .Lnew_at\x\y\h, .Lfree\x
    .set .Lnew_owed\x\y\h, .Lb\x & 31
    .if \x + \y == 0
        .irp k, 0, 1, 2, 3, 4, 5, 6, 7
            .if LAZY * !(2 * .Lround + \h - \k)
                emit vmov b1, s\k
            .endif
        .endr
        .if !LAZY
            ldr.w b1, [sp, #CONSTANTS]
            ldr.w b1, [b1, #8 * .Lround + 4 * \h]
        .endif
        emit eor.w temp, temp, b1
    .endif
    store_later 0, .Lfree\x
.endm

.macro row y, h
    .set .Lhalf, \h
    sources fetch, \y
    release
    sources move, \y
    chi \y, \h, 4, 0, 1; chi \y, \h, 3, 4, 0; chi \y, \h, 2, 3, 4; chi \y, \h, 1, 2, 3; chi \y, \h, 0, 1, 2
.endm

.macro each_word step
    .irp y, 0, 1, 2, 3, 4
        \step 0, \y, 0; \step 0, \y, 1; \step 1, \y, 0; \step 1, \y, 1; \step 2, \y, 0
        \step 2, \y, 1; \step 3, \y, 0; \step 3, \y, 1; \step 4, \y, 0; \step 4, \y, 1
    .endr
.endm
.macro start_word x, y, h
    .set .Lat\x\y\h, 40 * \y + 8 * \x + 4 * \h
    .set .Lowed\x\y\h, 0
.endm
.macro next_word x, y, h
    .if .Lemitting * (.Lowed\x\y\h - .Lnew_owed\x\y\h)
        .error "a word's debt differs between rounds"
    .endif
    .set .Lat\x\y\h, .Lnew_at\x\y\h
    .set .Lowed\x\y\h, .Lnew_owed\x\y\h
.endm
.macro list_word x, y, h
    .if .Lat\x\y\h != 40 * \y + 8 * \x + 4 * \h
        .error "a word is not home after four rounds"
    .endif
    .byte .Lowed\x\y\h
.endm

// In this order, only five of theta's words have to be loaded again.
.macro four_rounds
    .set .Lround, 0
    .rept 4
        thetas
        row 0, 0; row 3, 0; row 2, 1; row 1, 0; row 4, 1; row 0, 1; row 2, 0; row 3, 1; row 1, 1; row 4, 0
        release
        each_word next_word
        .set .Lround, .Lround + 1
    .endr
.endm

    .set .Lheld, 0
    each_word start_word
    .set .Lemitting, !LAZY
    .rept 2 * LAZY                              // a rehearsal, until the debts have settled
        four_rounds
    .endr
    .set .Lemitting, 1

function_begin keccak_permute_interleaved
    push.w  {r4-r11, lr}
    sub.w   sp, sp, #FRAME
    movw    r1, #:lower16:.Lconstants
    movt    r1, #:upper16:.Lconstants
1:  str.w   r1, [sp, #CONSTANTS]
    .if LAZY
        vldm r1, {s0-s7}
    .endif
    four_rounds
    ldr.w   r1, [sp, #CONSTANTS]
    ldr     r2, [r1, #32]!
    cmp.w   r2, #2                              // an even half is 0 or 1
    blo.w   1b
    add.w   sp, sp, #FRAME
    pop.w   {r4-r11, pc}
function_end keccak_permute_interleaved

    .section .rodata
    .globl  keccak_owed
keccak_owed:
    each_word list_word

// FIPS 202, Algorithm 5. Each constant has seven bits of an LFSR, at places 2^j - 1.
    .balign 4
.Lconstants:
    .set .Llfsr, 1
    .rept 24
        .word .Llfsr & 1
        .set .Lodd, 0
        .irp place, 0, 1, 3, 7, 15, 31, -1
            .set .Llfsr, (.Llfsr << 1) ^ ((.Llfsr >> 7) * 0x171)
            .if \place >= 0
                .set .Lodd, .Lodd | ((.Llfsr & 1) << \place)
            .endif
        .endr
        .word .Lodd
    .endr
    .word 2
