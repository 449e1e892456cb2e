// int32_t haetae_freeze(int32_t a), int32_t haetae_reduce32_2q(int32_t a)
// The slides' Barrett reductions in scalar A64, for every 32-bit input. AS_PRINTED keeps their
// listings' slips, read as kindly as possible: the argument is still sign-extended, and x12 is 0.
#include "asm.h"

.macro constants modulus
    sxtw    x0, w0
    mov     x3, #64513
    mov     x7, #0x10000                // 2q
    mov     x8, #0xf802
    orr     x7, x7, x8
    mov     x4, #((1 << 32) / \modulus) & 0xffff
    movk    x4, #((1 << 32) / \modulus) >> 16, lsl #16
.endm

// Subtracts `amount` from x5 if it has reached `limit`.
.macro correct limit, amount
    sub     x8, x5, \limit
    asr     x8, x8, #31
    mvn     x9, x8
    and     x10, x9, \amount
    sub     x5, x5, x10
.endm

function_begin haetae_reduce32_2q
    constants 129026
// [reduce
    mul     x5, x0, x4
    asr     x5, x5, #32
    mul     x6, x5, x7
    sub     x5, x0, x6
    asr     x9, x5, #31
#ifdef AS_PRINTED
    mov     x12, #0
    mul     x10, x7, x3
    and     x11, x9, x10
    add     x5, x5, x12
    correct x7, x7
    correct x3, x3
#else
    add     x10, x7, x7
    and     x11, x9, x10
    add     x5, x5, x11
    correct x7, x7
    correct x3, x7
#endif
// reduce]
    mov     w0, w5
    ret
function_end haetae_reduce32_2q

function_begin haetae_freeze
    constants 64513
    mul     x5, x0, x4
    asr     x5, x5, #32
    mul     x6, x5, x3
#ifdef AS_PRINTED
    sub     x5, x0, x5
#else
    sub     x5, x0, x6
#endif
    and     x8, x7, x5, asr #31
    add     x5, x5, x8
    correct x3, x3
    mov     w0, w5
    ret
function_end haetae_freeze
