/* One round of Keccak-f[1600] on both halves of all 32 vector registers. It uses the SHA-3
 * instructions if the variant `needs` them, and base Armv8-A if not. */
#ifndef NEON_KECCAK_VECTOR_H
#define NEON_KECCAK_VECTOR_H

#include "round.h"

/* clang-format off */
.macro vector_row y, a, b, c, d, e
    pair0\y .req \a
    pair1\y .req \b
    pair2\y .req \c
    pair3\y .req \d
    pair4\y .req \e
.endm
vector_row 0, v0, v1, v2, v3, v4
vector_row 1, v5, v6, v7, v8, v9
vector_row 2, v10, v11, v12, v13, v14
vector_row 3, v15, v16, v17, v18, v19
vector_row 4, v20, v21, v22, v23, v24
spare0 .req v25
spare1 .req v26
spare2 .req v27
spare3 .req v28
spare4 .req v29
spare5 .req v30
scratch .req v31

fix0 .req spare5
fix1 .req spare0
fix2 .req spare1
fix3 .req spare2
fix4 .req spare3

/* Applies stp or ldp to d8-d15. */
.macro vector_saved pair, at
    \pair   d8, d9, [sp, #\at]
    \pair   d10, d11, [sp, #\at + 16]
    \pair   d12, d13, [sp, #\at + 32]
    \pair   d14, d15, [sp, #\at + 48]
.endm

#ifdef __ARM_FEATURE_SHA3
// [sha3
.macro xor3 to, a, b, c
    eor3    \to\().16b, \a\().16b, \b\().16b, \c\().16b
.endm
.macro xor_rotated to, a, b                 // a ^ (b <<< 1)
    rax1    \to\().2d, \a\().2d, \b\().2d
.endm
.macro rotate_xor to, a, b, rotation        // (a ^ b) <<< rotation
    xar     \to\().2d, \a\().2d, \b\().2d, #64 - \rotation
.endm
.macro chi y
    mov     spare0.16b, pair0\y\().16b
    mov     spare1.16b, pair1\y\().16b
    bcax    pair0\y\().16b, spare0.16b, pair2\y\().16b, spare1.16b
    bcax    pair1\y\().16b, spare1.16b, pair3\y\().16b, pair2\y\().16b
    bcax    pair2\y\().16b, pair2\y\().16b, pair4\y\().16b, pair3\y\().16b
    bcax    pair3\y\().16b, pair3\y\().16b, spare0.16b, pair4\y\().16b
    bcax    pair4\y\().16b, pair4\y\().16b, spare1.16b, spare0.16b
.endm
// sha3]
#else
.macro xor3 to, a, b, c
    eor     scratch.16b, \b\().16b, \c\().16b
    eor     \to\().16b, \a\().16b, scratch.16b
.endm
.macro xor_rotated to, a, b
    add     scratch.2d, \b\().2d, \b\().2d
    sri     scratch.2d, \b\().2d, #63
    eor     \to\().16b, \a\().16b, scratch.16b
.endm
.macro rotate_xor to, a, b, rotation
    eor     scratch.16b, \a\().16b, \b\().16b
    shl     \to\().2d, scratch.2d, #\rotation
    sri     \to\().2d, scratch.2d, #64 - \rotation
.endm
.macro chi y
    bic     spare0.16b, pair2\y\().16b, pair1\y\().16b
    bic     spare1.16b, pair3\y\().16b, pair2\y\().16b
    bic     spare2.16b, pair4\y\().16b, pair3\y\().16b
    bic     spare3.16b, pair0\y\().16b, pair4\y\().16b
    bic     spare4.16b, pair1\y\().16b, pair0\y\().16b
    eor     pair0\y\().16b, pair0\y\().16b, spare0.16b
    eor     pair1\y\().16b, pair1\y\().16b, spare1.16b
    eor     pair2\y\().16b, pair2\y\().16b, spare2.16b
    eor     pair3\y\().16b, pair3\y\().16b, spare3.16b
    eor     pair4\y\().16b, pair4\y\().16b, spare4.16b
.endm
#endif

.macro vector_parity x
    xor3    spare\x, pair\x\()0, pair\x\()1, pair\x\()2
    xor3    spare\x, spare\x, pair\x\()3, pair\x\()4
.endm

.macro vector_move to, from, column, rotation
    rotate_xor pair\to, pair\from, fix\column, \rotation
.endm

.macro vector_theta
    xor_rotated fix0, spare4, spare1
    xor_rotated fix2, spare1, spare3
    xor_rotated fix4, spare3, spare0
    xor_rotated fix1, spare0, spare2
    xor_rotated fix3, spare2, spare4
    eor     pair00.16b, pair00.16b, fix0.16b
    rotate_xor spare4, pair11, fix1, 44
.endm

.macro vector_close_cycle
    vector_move 02, 10, 1, 1
    mov     pair10.16b, spare4.16b
.endm

/* All but iota. */
.macro vector_round
    .irp c, 0, 1, 2, 3, 4
        vector_parity \c
    .endr
    vector_theta
    keccak_cycle vector_move
    vector_close_cycle
    .irp y, 0, 1, 2, 3, 4
        chi \y
    .endr
.endm

/* Between the registers and two states, at x1 and x2. Both pointers move. */
.macro vector_load_two even, odd
    ldr     q25, [x1], #16
    ldr     q26, [x2], #16
    zip1    v\even\().2d, v25.2d, v26.2d
    zip2    v\odd\().2d, v25.2d, v26.2d
.endm
.macro vector_store_two even, odd
    zip1    v25.2d, v\even\().2d, v\odd\().2d
    zip2    v26.2d, v\even\().2d, v\odd\().2d
    str     q25, [x1], #16
    str     q26, [x2], #16
.endm
.macro vector_transfer two, last
    \two    0, 1
    \two    2, 3
    \two    4, 5
    \two    6, 7
    \two    8, 9
    \two    10, 11
    \two    12, 13
    \two    14, 15
    \two    16, 17
    \two    18, 19
    \two    20, 21
    \two    22, 23
    \last   {v24.d}[0], [x1]
    \last   {v24.d}[1], [x2]
.endm

/* All 24 rounds, with the constants at x1. Overwrites x1 and x2. */
.macro vector_rounds
    mov     x2, #24
9:  vector_round
    ld1r    {scratch.2d}, [x1], #8
    eor     pair00.16b, pair00.16b, scratch.16b
    subs    x2, x2, #1
    b.ne    9b
.endm
/* clang-format on */

#endif
