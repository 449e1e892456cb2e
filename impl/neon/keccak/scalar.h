/* One round of Keccak-f[1600] in all 30 usable integer registers of AArch64. */
#ifndef NEON_KECCAK_SCALAR_H
#define NEON_KECCAK_SCALAR_H

#include "round.h"

/* clang-format off */
.macro scalar_row y, a, b, c, d, e
    lane0\y .req \a
    lane1\y .req \b
    lane2\y .req \c
    lane3\y .req \d
    lane4\y .req \e
.endm
scalar_row 0, x5, x6, x7, x8, x9
scalar_row 1, x10, x11, x12, x13, x14
scalar_row 2, x15, x16, x17, x19, x20
scalar_row 3, x21, x22, x23, x24, x25
scalar_row 4, x26, x27, x28, x29, x30

/* Theta leaves each column's correction where the previous column's parity was. */
theta0 .req lane10
theta1 .req x0
theta2 .req x1
theta3 .req x2
theta4 .req x3

/* Applies ldp and ldr, or stp and str, to the state at x0. */
.macro scalar_transfer pair, single
    .irp y, 0, 1, 2, 3, 4
        \pair   lane0\y, lane1\y, [x0, #40 * \y]
        \pair   lane2\y, lane3\y, [x0, #40 * \y + 16]
        \single lane4\y, [x0, #40 * \y + 32]
    .endr
.endm

/* The same for x19-x30, at the top of the stack. */
.macro scalar_saved pair
    \pair   x19, x20, [sp]
    \pair   x21, x22, [sp, #16]
    \pair   x23, x24, [sp, #32]
    \pair   x25, x26, [sp, #48]
    \pair   x27, x28, [sp, #64]
    \pair   x29, x30, [sp, #80]
.endm

/* The rotation is an instruction of its own: as a shifted operand it would cost the M1 a second
 * unit, and send the Cortex-A72 to its one slow pipe. */
.macro scalar_move to, from, column, rotation
    eor     lane\to, lane\from, theta\column
    ror     lane\to, lane\to, #64 - \rotation
.endm

/* Theta needs a 31st register, so one lane waits at [sp, #spill]. */
.macro scalar_parities spill
    str     lane10, [sp, #\spill]
    eor     x0, lane00, lane01
    eor     x1, lane10, lane11
    eor     x2, lane20, lane21
    eor     x3, lane30, lane31
    eor     x4, lane40, lane41
.endm

.macro scalar_add_row y
    eor     x0, x0, lane0\y
    eor     x1, x1, lane1\y
    eor     x2, x2, lane2\y
    eor     x3, x3, lane3\y
    eor     x4, x4, lane4\y
.endm

.macro scalar_theta
    eor     theta0, x4, x1, ror #63
    eor     theta2, x1, x3, ror #63
    eor     theta4, x3, x0, ror #63
    eor     theta1, x0, x2, ror #63
    eor     theta3, x2, x4, ror #63
    eor     lane00, lane00, theta0
    eor     x4, lane11, theta1
.endm

.macro scalar_close_cycle spill
    ldr     lane02, [sp, #\spill]
    scalar_move 02, 02, 1, 1
    ror     lane10, x4, #64 - 44
.endm

.macro scalar_chi y
    bic     x0, lane2\y, lane1\y
    bic     x1, lane3\y, lane2\y
    bic     x2, lane4\y, lane3\y
    bic     x3, lane0\y, lane4\y
    bic     x4, lane1\y, lane0\y
    eor     lane0\y, lane0\y, x0
    eor     lane1\y, lane1\y, x1
    eor     lane2\y, lane2\y, x2
    eor     lane3\y, lane3\y, x3
    eor     lane4\y, lane4\y, x4
.endm

/* All but iota. Frees x0-x4. */
.macro scalar_round spill
    scalar_parities \spill
    .irp y, 2, 3, 4
        scalar_add_row \y
    .endr
    scalar_theta
    keccak_cycle scalar_move
    scalar_close_cycle \spill
    .irp y, 0, 1, 2, 3, 4
        scalar_chi \y
    .endr
.endm
/* clang-format on */

#endif
