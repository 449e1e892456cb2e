// void mlwe_reduce(int16_t *a, unsigned ring). Any values, to [0, q).
#include "field.h"

// Barrett's result may be q itself, and Plantard's may be negative. `sel` mends either in a lane.
.macro reduce name, words
\name:
    push.w  {r4-r11, lr}
    load_modulus
    constant r10, .Lq * 65537
    .if .Lplantard
        prepared 1
        constant r9, .Lc
    .else
        barrett_constant r9
    .endif
    add.w   r1, r0, #4 * \words
1:  .rept 2
        ldm.w   r0, {r2-r5}
        .irp a, r2, r3, r4, r5
            .if .Lplantard
                times   \a, \a, r9
                uadd16  temp, \a, r10
            .else
                barrett \a, r9
                usub16  temp, \a, r10
            .endif
            sel     \a, temp, \a
            str     \a, [r0], #4
        .endr
    .endr
    cmp.w   r0, r1
    bne.w   1b
    pop.w   {r4-r11, pc}
.endm

function_begin mlwe_reduce
#if ONLY_ML_KEM_768
    field 3329, 17, 256, PLANTARD
    reduce .Lring0, 128
#else
    dispatch r1, .Lring0, .Lring1, .Lring2, .Lring3, .Lring4, .Lring5
    field 3329, 17, 256, PLANTARD
    reduce .Lring0, 128
    reduce .Lring3, 256
    reduce .Lring5, 512
    field 3457, 55, 384, PLANTARD
    reduce .Lring4, 384
    field 12289, 7, 2048, PLANTARD
    reduce .Lring1, 256
    reduce .Lring2, 512
#endif
function_end mlwe_reduce
