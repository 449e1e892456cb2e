/* One round of Keccak-f[1600] in the integer registers, with some rotations put off.
 *
 * A logical instruction of AArch64 can rotate its second operand. So a lane need not be rotated
 * when rho says so: it can owe that rotation, and pay it wherever it is used. The idea is Becker
 * and Kannwischer's (Indocrypt 2022), after Bertoni and others' code for 32-bit Arm. Here it is a
 * matter of degree, because cores differ in what a rotated operand costs.
 *
 * LAZY_LANES  has a bit for each lane of rows 1 to 4, and that lane owes its rotation. Each such
 *             lane saves one instruction, and gives up to six others a rotated operand.
 * BY_SHIFTER  of every 5 remaining rotations, this many are written as a rotated operand. That
 *             sends them to another pipe on the Cortex-A72. */
#ifndef NEON_KECCAK_LAZY_H
#define NEON_KECCAK_LAZY_H

#include "scalar.h"

#ifndef LAZY_LANES
#define LAZY_LANES 0xfffff
#endif
#ifndef BY_SHIFTER
#define BY_SHIFTER 0
#endif

/* A lane's name is its column and then its row. Row 0 never owes, so the parities start from it and
 * owe nothing either. */
#define IS_LAZY(lane) (((LAZY_LANES << 5) >> (lane / 10 + 5 * (lane % 10))) & 1)

/* clang-format off */

/* The true value of lane<xy> is its register, rotated left by the symbol .Lowed<xy>. */
.macro for_each_lane step
    .irp lane, 00, 10, 20, 30, 40, 01, 11, 21, 31, 41, 02, 12, 22, 32, 42, 03, 13, 23, 33, 43, \
               04, 14, 24, 34, 44
        \step \lane
    .endr
.endm

.macro owe_nothing lane
    .set .Lowed\lane, 0
.endm

// [lazy
.macro with_rotated op, to, a, b, right
    .if (\right) & 63
        \op     \to, \a, \b, ror #((\right) & 63)
    .else
        \op     \to, \a, \b
    .endif
.endm

/* to = plain ^ the true value of a lane. */
.macro xor_lane to, plain, lane
    with_rotated eor, \to, \plain, lane\lane, -.Lowed\lane
.endm

/* Theta and pi for one lane. Rho only changes what the lane owes. */
.macro lazy_move to, from, column, rotation
    xor_lane lane\to, theta\column, \from
    .set .Lowed\to, \rotation
.endm
// lazy]

.set .Lrotations, 0
.macro settle lane
    .if .Lowed\lane && (.Lrotations * BY_SHIFTER) % 5 < BY_SHIFTER
        orr     lane\lane, xzr, lane\lane, ror #64 - .Lowed\lane
    .elseif .Lowed\lane
        ror     lane\lane, lane\lane, #64 - .Lowed\lane
    .endif
    .set .Lrotations, .Lrotations + 1
    .set .Lowed\lane, 0
.endm

.macro settle_unless_lazy lane
    .if IS_LAZY(\lane) == 0
        settle \lane
    .endif
.endm

/* Every round leaves the same debts. A loop of rounds must start with them too. */
.macro borrow to, from, column, rotation
    .if IS_LAZY(\to)
        ror     lane\to, lane\to, #\rotation
        .set .Lowed\to, \rotation
    .endif
.endm

.macro borrow_all
    for_each_lane owe_nothing
    keccak_cycle borrow
    borrow 02, 10, 1, 1
.endm

/* The result owes what the first lane owes, and the temporary what the third does. */
.macro and_not to, second, third
    with_rotated bic, \to, lane\third, lane\second, (.Lowed\third-.Lowed\second)
.endm

.macro xor_into first, third, from
    with_rotated eor, lane\first, lane\first, \from, (.Lowed\first-.Lowed\third)
.endm

.macro move_and_settle to, from, column, rotation
    lazy_move \to, \from, \column, \rotation
    settle_unless_lazy \to
    beside  1
.endm

/* All but iota. Frees x0-x4. It calls the macro `beside` after each few instructions, with the
 * number of logical ones among them; these numbers add up to SCALAR_STEPS. */
#define SCALAR_STEPS 100
.macro lazy_round spill
    str     lane10, [sp, #\spill]
    xor_lane x1, lane10, 11
    xor_lane x3, lane30, 31
    xor_lane x4, lane40, 41
    xor_lane x2, lane20, 21
    xor_lane x0, lane00, 01
    beside  5
    .irp y, 3, 4, 2
        xor_lane x1, x1, 1\y
        xor_lane x3, x3, 3\y
        xor_lane x4, x4, 4\y
        xor_lane x2, x2, 2\y
        xor_lane x0, x0, 0\y
        beside  5
    .endr
    eor     theta0, x4, x1, ror #63
    eor     theta2, x1, x3, ror #63
    eor     theta4, x3, x0, ror #63
    eor     theta1, x0, x2, ror #63
    eor     theta3, x2, x4, ror #63
    eor     lane00, lane00, theta0
    xor_lane x4, theta1, 11
    beside  7

    keccak_cycle move_and_settle
    ldr     lane02, [sp, #\spill]
    ror     lane10, x4, #64 - 44
    eor     lane02, lane02, theta1
    .set .Lowed02, 1
    settle_unless_lazy 02
    beside  1

    .irp y, 0, 1, 3, 4, 2
        and_not x0, 1\y, 2\y
        and_not x1, 2\y, 3\y
        and_not x2, 3\y, 4\y
        and_not x3, 4\y, 0\y
        and_not x4, 0\y, 1\y
        beside  5
        xor_into 0\y, 2\y, x0
        xor_into 1\y, 3\y, x1
        xor_into 2\y, 4\y, x2
        xor_into 3\y, 0\y, x3
        xor_into 4\y, 1\y, x4
        beside  5
    .endr
.endm
/* clang-format on */

#endif
