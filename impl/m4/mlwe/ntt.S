// void mlwe_ntt(int16_t *a, unsigned ring), mlwe_ntt_noise and mlwe_intt. See mlwe/kernels.h.
// With PLANTARD, Kyber's ring is in plantard.S. NewHope's keep Montgomery's method: their two lanes
// need different twiddles, and Plantard's take a whole register each.
#include "layers.h"

.macro next_pass layers
    .if \layers
        .set .Lfrom, .Lnext
        .set .Lnext, .Lnext + \layers * .Ldirection
        .set .Lto, .Lnext - .Ldirection
        pass .Lfrom, .Lto
    .endif
.endm

// 2^log coefficients, in passes of a, b, c and d layers. NewHope-Compact has r1 such parts.
.macro transform name, tree, log, parts, back, input, output, a, b, c=0, d=0
    .set .Ltree, \tree
    .set .Llog, \log
    .set .Lback, \back
    .set .Lbound, \input
    .set .Llayers, \a + \b + \c + \d
    .set .Ldirection, 2 * !(.Ltree - .Lback) - 1
    .set .Lnext, (\log - .Llayers) + (.Llayers - 1) * !(.Ldirection + 1)
    .set .Lfinal, .Lnext + (.Llayers - 1) * .Ldirection
    .set .Lscale, .Lr                           // times R, over 2^layers
    .rept .Llayers
        .set .Lscale, .Lscale * ((.Lq + 1) / 2) % .Lq
    .endr
    .set .Lsettled, .Lq * (1 + 2 * \tree) / (1 + \tree)
    .p2align 2
\name:
    push.w  {r0-r2, r4-r11, lr}                 // the count of groups, and that of parts
    load_modulus
2:  .if MERGED == 1
        .rept .Llayers
            next_pass 1
        .endr
    .elseif \back
        next_pass \d; next_pass \c; next_pass \b; next_pass \a
    .else
        next_pass \a; next_pass \b; next_pass \c; next_pass \d
    .endif
    .if .Lbound > \output
        .error "a transform's results can pass their range"
    .endif
    .if \parts
        ldr.w   temp, [sp, #4]
        add.w   poly, poly, #256
        subs.w  temp, temp, #1
        str.w   temp, [sp, #4]
        bne.w   2b
    .endif
    add.w   sp, sp, #12
    pop.w   {r4-r11, pc}
.endm

// A ring's three transforms. `wide` is the inverse's range and the forward one's domain, over q.
.macro ring name, tree, log, parts, wide, eta, passes:vararg
    .set .Lnoise, 0
    transform \name\()_forward, \tree, \log, \parts, 0, \wide * .Lq, .Lq, \passes
    transform \name\()_inverse, \tree, \log, \parts, 1, .Lq, \wide * .Lq - 8, \passes
    .if SMALL_NOISE * !!\eta
        .set .Lnoise, 1
        power .Lorder / (4 + 2 * !(.Lq - 3457))
        .set .Lfirst_twiddle, CENTRED(.Lw) * (1 - 2 * !!(CENTRED(.Lw) < 0))
        transform \name\()_noise, \tree, \log, \parts, 0, \eta, .Lq, \passes
    .else
        .set \name\()_noise, \name\()_forward
    .endif
.endm

.macro entries name, kind
function_begin \name
    dispatch r1, .Lkyber_\kind, .Lnewhope512_\kind, .Lnewhope1024_\kind, 3f, 4f, 5f
3:  mov.w   r1, #4
    b.w     .Lcompact_\kind
4:  mov.w   r1, #6
    b.w     .Lcompact768_\kind
5:  mov.w   r1, #8
    b.w     .Lcompact_\kind
function_end \name
.endm

entries mlwe_ntt, forward
entries mlwe_ntt_noise, noise
entries mlwe_intt, inverse

function_begin mlwe_transforms
// [rings
    field 3329, 17, 256, PLANTARD
#if PLANTARD
    .irp kind, forward, noise, inverse
.Lkyber_\kind:
        b.w mlwe_kyber_\kind
    .endr
#else
    ring .Lkyber, 1, 8, 0, 1, 0, 3, 3, 1
#endif
#if MERGED == 4
    ring .Lcompact, 1, 7, 1, 1, 2, 3, 4
    field 3457, 55, 384, PLANTARD
    ring .Lcompact768, 1, 7, 1, 2, 2, 3, 4
    field 12289, 10968, 1024
    ring .Lnewhope512, 0, 9, 0, 1, 8, 4, 3, 2
    field 12289, 7, 2048
    ring .Lnewhope1024, 0, 10, 0, 1, 8, 4, 3, 3
#else
    ring .Lcompact, 1, 7, 1, 1, 2, 3, 3, 1
    field 3457, 55, 384, PLANTARD
    ring .Lcompact768, 1, 7, 1, 2, 2, 3, 3, 1
    field 12289, 10968, 1024
    ring .Lnewhope512, 0, 9, 0, 1, 8, 3, 3, 3
    field 12289, 7, 2048
    ring .Lnewhope1024, 0, 10, 0, 1, 8, 3, 3, 3, 1
#endif
// rings]
function_end mlwe_transforms
