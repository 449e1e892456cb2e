// void keccak_permute_x2(uint64_t a[25], uint64_t b[25])
// Two states, one in each half of the vectors. Constant time. Saves d8-d15.
#include "asm.h"
#include "vector.h"

function_begin keccak_permute_x2
    sub     sp, sp, #64
    vector_saved stp, 0
    mov     x3, x1
    mov     x2, x0
    vector_transfer vector_load_two, ld1
    adr     x1, 1f
    vector_rounds
    mov     x1, x3
    mov     x2, x0
    vector_transfer vector_store_two, st1
    vector_saved ldp, 0
    add     sp, sp, #64
    ret
function_end keccak_permute_x2

    .p2align 3
1:  keccak_constants
