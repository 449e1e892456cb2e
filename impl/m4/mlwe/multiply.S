// void mlwe_multiply(int16_t *out, const int16_t *a, const int16_t *b, unsigned ring, size_t first,
//                    size_t count), and mlwe_multiply_add. See mlwe/kernels.h.
#include "field.h"

out     .req r0
left    .req r1
right   .req r2

// The moduli X^d - r of the blocks. Every second root is minus the one before, and is listed too.
.macro roots label
    .pushsection .rodata
    .balign 4
\label:
    .set .Lblock, 0
    .rept 128
        node 7, .Lblock
        power .Lnode
        prepared .Lw
        .hword .Lc
        .set .Lblock, .Lblock + 1
    .endr
    .popsection
.endm

// Leaves the count of blocks in r4, and the first one's root at r3. A block starts 2^shift bytes on.
.macro begin label, shift, roots
    .p2align 2
\label:
    push.w  {r3-r11, lr}
    ldrd    r3, r4, [sp, #40]
    load_modulus
    add.w   out, out, r3, lsl #\shift
    add.w   right, right, r3, lsl #\shift
    .ifnb \roots
        address r5, \roots
        add.w   r3, r5, r3, lsl #1
    .endif
.endm

// Stores two results, from the top halves of low and high.
.macro put low, high, old
    pkhtb   \low, \high, \low, asr #16
    .if .Ladds
        uadd16  \low, \low, \old
    .endif
    str     \low, [out], #4
.endm

// The original multiplies each product again, to cancel its 1/R. Here that factor is to stay, so the
// second multiplication is by 1.
.macro newhope label
    begin \label, 1
    .if ORIGINAL
        constant r10, .Lr
    .endif
    .set .Lwords, 1 + !!(UNROLL + ORIGINAL)
1:  .rept .Lwords
    ldr     r5, [left], #4
    ldr     r6, [right], #4
    .if .Ladds
        ldr.w r7, [out]
    .endif
    smulbb  r8, r5, r6
    smultt  r9, r5, r6
    montgomery r8
    montgomery r9
    .if ORIGINAL
        smultb  r8, r8, r10
        smultb  r9, r9, r10
        montgomery r8
        montgomery r9
    .endif
    put     r8, r9, r7
    .endr
    subs.w  r4, r4, #2 * .Lwords
    bne.w   1b
    pop.w   {r3-r11, pc}
.endm

// (a0 b0 + r a1 b1, a0 b1 + a1 b0), with r in this half of r10.
// [block
.macro kyber_block half
    smultt  r8, r5, r6
    montgomery r8
    smult\half r8, r8, r10
    .if LAZY_PRODUCT
        smlabb  r8, r5, r6, r8
        montgomery r8
    .else
        montgomery r8
        smulbb  r9, r5, r6
        montgomery r9
        uadd16  r8, r8, r9
    .endif
    smuadx  r9, r5, r6
    montgomery r9
    put     r8, r9, r7
.endm
// block]

.macro kyber label
    begin \label, 2, .Lroots3329
1:  .rept 1 + UNROLL
        ldr     r10, [r3], #4
        .irp half, b, t
            ldr     r5, [left], #4
            ldr     r6, [right], #4
            .if .Ladds
                ldr.w r7, [out]
            .endif
            kyber_block \half
        .endr
    .endr
    subs.w  r4, r4, #2 + 2 * UNROLL
    bne.w   1b
    pop.w   {r3-r11, pc}
.endm

// NewHope-Compact. A block of a is in r3-r6 and one of b in r7-r10, so the pointer to a, the pointer
// to the roots and the count stay on the stack, and r1 is free.
.macro one_term low, high, a, b
    .if LAZY_PRODUCT * .Lstarted
        smla\low\high temp, \a, \b, temp
    .elseif LAZY_PRODUCT
        smul\low\high temp, \a, \b
    .else
        smul\low\high r1, \a, \b
        add_reduced
    .endif
    .set .Lstarted, 1
.endm

.macro add_reduced
    montgomery r1
    .if .Lstarted
        uadd16  temp, temp, r1
    .else
        mov.w   temp, r1
    .endif
.endm

// What words i and k add to coefficient .Lm of the full product.
.macro word_terms i, a, k, b
    .if (2 * \i < .Ldegree) && (2 * \k < .Ldegree)
        .if .Lm == 2 * (\i + \k)
            one_term b, b, \a, \b
        .elseif .Lm == 2 * (\i + \k) + 2
            one_term t, t, \a, \b
        .elseif .Lm != 2 * (\i + \k) + 1
        .elseif !LAZY_PRODUCT
            one_term b, t, \a, \b
            one_term t, b, \a, \b
        .elseif .Lstarted
            smladx  temp, \a, \b, temp
        .else
            smuadx  temp, \a, \b
            .set .Lstarted, 1
        .endif
    .endif
.endm
.macro row_terms i, a
    word_terms \i, \a, 0, r7; word_terms \i, \a, 1, r8; word_terms \i, \a, 2, r9; word_terms \i, \a, 3, r10
.endm
.macro terms m
    .set .Lm, \m
    row_terms 0, r3; row_terms 1, r4; row_terms 2, r5; row_terms 3, r6
.endm

.macro compact_coefficient j
    .set .Lstarted, 0
    .if \j + 1 < .Ldegree
        terms \j + .Ldegree
        .if LAZY_PRODUCT
            montgomery temp
            smultb  temp, temp, r1
        .else
            ldr.w   r1, [sp, #12]
            smultb  temp, temp, r1
            montgomery temp
        .endif
    .endif
    terms \j
    .if LAZY_PRODUCT
        montgomery temp
    .endif
    .if .Ladds
        ldrh.w  spare, [out, #256 * \j]
        add.w   temp, spare, temp, asr #16
    .else
        asr.w   temp, temp, #16
    .endif
    strh.w  temp, [out, #256 * \j]
.endm

.macro gather i, a, b
    .if 2 * \i < .Ldegree
        ldr     \a, [left], #4
        ldrh.w  \b, [right, #512 * \i]
        ldrh.w  temp, [right, #512 * \i + 256]
        pkhbt   \b, \b, temp, lsl #16
    .endif
.endm

.macro compact label, degree, roots
    .set .Ldegree, \degree
    begin \label, 1, \roots
    push.w  {r1, r3, r4, r5}
1:  gather 0, r3, r7; gather 1, r4, r8; gather 2, r5, r9; gather 3, r6, r10
    ldr.w   temp, [sp, #4]
    str.w   left, [sp]
    ldrh    r1, [temp], #2
    str.w   temp, [sp, #4]
    .if !LAZY_PRODUCT
        str.w   r1, [sp, #12]
    .endif
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        .if \j < .Ldegree
            compact_coefficient \j
        .endif
    .endr
    ldr.w   left, [sp]
    ldr.w   temp, [sp, #8]
    add.w   out, out, #2
    add.w   right, right, #2
    subs.w  temp, temp, #1
    str.w   temp, [sp, #8]
    bne.w   1b
    add.w   sp, sp, #16
    pop.w   {r3-r11, pc}
.endm

.macro products name, adds
function_begin \name
    .set .Ladds, \adds
#if ONLY_ML_KEM_768
    field 3329, 17, 256
    kyber .Lkyber\adds
#else
    dispatch r3, .Lkyber\adds, .Lnewhope\adds, .Lnewhope\adds, .Lfour\adds, .Lsix\adds, .Leight\adds
    field 12289, 7, 2048
    newhope .Lnewhope\adds
    field 3329, 17, 256
    kyber .Lkyber\adds
    compact .Lfour\adds, 4, .Lroots3329
    compact .Leight\adds, 8, .Lroots3329
    field 3457, 55, 384
    compact .Lsix\adds, 6, .Lroots3457
#endif
function_end \name
.endm

products mlwe_multiply, 0
products mlwe_multiply_add, 1
#if !ONLY_ML_KEM_768
roots .Lroots3457
#endif
field 3329, 17, 256
roots .Lroots3329
