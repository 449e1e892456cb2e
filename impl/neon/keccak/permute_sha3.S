// void keccak_permute(uint64_t lanes[25])
// Needs the SHA-3 instructions. Uses the low half of each vector. Constant time. Saves d8-d15.
#include "asm.h"
#include "vector.h"

.macro transfer pair, single
    \pair   d0, d1, [x0]
    \pair   d2, d3, [x0, #16]
    \pair   d4, d5, [x0, #32]
    \pair   d6, d7, [x0, #48]
    \pair   d8, d9, [x0, #64]
    \pair   d10, d11, [x0, #80]
    \pair   d12, d13, [x0, #96]
    \pair   d14, d15, [x0, #112]
    \pair   d16, d17, [x0, #128]
    \pair   d18, d19, [x0, #144]
    \pair   d20, d21, [x0, #160]
    \pair   d22, d23, [x0, #176]
    \single d24, [x0, #192]
.endm

function_begin keccak_permute
    sub     sp, sp, #64
    vector_saved stp, 0
    transfer ldp, ldr
    adr     x1, 1f
    vector_rounds
    transfer stp, str
    vector_saved ldp, 0
    add     sp, sp, #64
    ret
function_end keccak_permute

    .p2align 3
1:  keccak_constants
