// void scabbard_toeplitz64(uint16_t out[64], const uint16_t *blocks, const uint16_t *v,
//                          size_t step, size_t terms)
// The sum of `terms` products of a 64 by 64 Toeplitz matrix and a vector, modulo 2^16. Each matrix
// is nine blocks of 32 entries, as toeplitz.c splits it. The vectors are `step` coefficients apart.
// Base Armv8-A. Saves d8-d15. The 18 sums stay in v14-v31 from the first term to the last.
#include "asm.h"

blocks  .req x1
vector  .req x2
step    .req x3
terms   .req x4

// Entry (i, j) of a block is number 16 + i - j, so eight entries of a column are one load. Columns
// j and j + 8 need three loads: their two halves on the diagonal are the same.
// [columns
.macro on_diagonal top, bottom, entries, first, second, j
    mla     v\top\().8h, v\entries\().8h, v\first\().h[\j]
    mla     v\bottom\().8h, v\entries\().8h, v\second\().h[\j]
.endm
.macro off_diagonal top, bottom, above, below, first, second, j
    mla     v\top\().8h, v\above\().8h, v\second\().h[\j]
    mla     v\bottom\().8h, v\below\().8h, v\first\().h[\j]
.endm

// A product of 32 by 32, as three blocks side by side. The vector is in v0-v3.
.macro three_blocks a0, a1, b0, b1, c0, c1
    add     v4.8h, v0.8h, v2.8h
    add     v5.8h, v1.8h, v3.8h
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        ldur q6, [blocks, #32 - 2 * \j]
        ldur q7, [blocks, #96 - 2 * \j]
        ldur q8, [blocks, #160 - 2 * \j]
        ldur q9, [blocks, #16 - 2 * \j]
        ldur q10, [blocks, #48 - 2 * \j]
        on_diagonal \a0, \a1, 6, 2, 3, \j
        ldur q11, [blocks, #80 - 2 * \j]
        ldur q12, [blocks, #112 - 2 * \j]
        on_diagonal \b0, \b1, 7, 0, 1, \j
        ldur q13, [blocks, #144 - 2 * \j]
        ldur q6, [blocks, #176 - 2 * \j]
        on_diagonal \c0, \c1, 8, 4, 5, \j
        off_diagonal \a0, \a1, 9, 10, 2, 3, \j
        off_diagonal \b0, \b1, 11, 12, 0, 1, \j
        off_diagonal \c0, \c1, 13, 6, 4, 5, \j
    .endr
    add     blocks, blocks, #192
.endm
// columns]

// The top half is the shared product plus `top`, and the bottom half is it less `bottom`.
.macro join top, bottom, shared
    add     v\top\().8h, v\shared\().8h, v\top\().8h
    sub     v\bottom\().8h, v\shared\().8h, v\bottom\().8h
.endm

function_begin scabbard_toeplitz64
    stp     d8, d9, [sp, #-64]!
    stp     d10, d11, [sp, #16]
    stp     d12, d13, [sp, #32]
    stp     d14, d15, [sp, #48]
    .irp r, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
        movi v\r\().16b, #0
    .endr
1:  ldp     q0, q1, [vector, #64]
    ldp     q2, q3, [vector, #96]
    three_blocks 14, 15, 16, 17, 18, 19
    ld1     {v0.8h-v3.8h}, [vector]
    three_blocks 20, 21, 22, 23, 24, 25
    ldp     q4, q5, [vector, #64]
    ldp     q6, q7, [vector, #96]
    add     v0.8h, v0.8h, v4.8h
    add     v1.8h, v1.8h, v5.8h
    add     v2.8h, v2.8h, v6.8h
    add     v3.8h, v3.8h, v7.8h
    three_blocks 26, 27, 28, 29, 30, 31
    add     vector, vector, step, lsl #1
    subs    terms, terms, #1
    b.ne    1b

    join    14, 16, 18
    join    15, 17, 19
    join    20, 22, 24
    join    21, 23, 25
    join    26, 28, 30
    join    27, 29, 31
    join    14, 20, 26
    join    15, 21, 27
    join    16, 22, 28
    join    17, 23, 29
    st1     {v14.8h-v17.8h}, [x0], #64
    st1     {v20.8h-v23.8h}, [x0]
    ldp     d14, d15, [sp, #48]
    ldp     d12, d13, [sp, #32]
    ldp     d10, d11, [sp, #16]
    ldp     d8, d9, [sp], #64
    ret
function_end scabbard_toeplitz64
