// void keccak_permute(uint64_t lanes[25])
// Base Armv8-A, in integer registers, with the options of lazy.h. Constant time. Saves x19-x30.
// The rounds are unrolled, since no register is left for a counter.
#include "asm.h"
#include "lazy.h"

#define STATE 96
#define SPILL 104
#define FRAME 112

.macro beside steps
.endm

function_begin keccak_permute
    sub     sp, sp, #FRAME
    scalar_saved stp
    str     x0, [sp, #STATE]
    scalar_transfer ldp, ldr
    for_each_lane owe_nothing
    .irp round, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
        lazy_round SPILL
        ldr x0, 2f + 8 * \round
        eor lane00, lane00, x0
    .endr
    ldr     x0, [sp, #STATE]
    for_each_lane settle
    scalar_transfer stp, str
    scalar_saved ldp
    add     sp, sp, #FRAME
    ret
function_end keccak_permute

    .p2align 3
2:  keccak_constants
