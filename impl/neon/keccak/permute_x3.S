// void keccak_permute_x3(uint64_t a[25], uint64_t b[25], uint64_t c[25])
// Two states in the vector registers and one in the integer ones, with their instructions mixed, so
// that both kinds of unit work at once. The idea is Becker and Kannwischer's (Indocrypt 2022).
// Base Armv8-A. Constant time. Saves x19-x30 and d8-d15.
#include "asm.h"
#include "scalar.h"
#include "vector.h"

#define STATES 160
#define SPILL 184
#define CONSTANT 192
#define FRAME 208

.macro both_move to, from, column, rotation
    vector_move \to, \from, \column, \rotation
    scalar_move \to, \from, \column, \rotation
.endm

function_begin keccak_permute_x3
    sub     sp, sp, #FRAME
    scalar_saved stp
    vector_saved stp, 96
    stp     x1, x2, [sp, #STATES]
    str     x0, [sp, #STATES + 16]
    scalar_transfer ldp, ldr
    vector_transfer vector_load_two, ld1
    adr     x0, 2f
// [hybrid
1:  str     x0, [sp, #CONSTANT]
    vector_parity 0
    scalar_parities SPILL
    vector_parity 1
    .irp y, 2, 3, 4
        scalar_add_row \y
        vector_parity \y
    .endr
    scalar_theta
    vector_theta
    keccak_cycle both_move
    scalar_close_cycle SPILL
    vector_close_cycle
    .irp y, 0, 1, 2, 3, 4
        scalar_chi \y
        chi \y
    .endr
// hybrid]
    ldr     x0, [sp, #CONSTANT]
    ld1r    {scratch.2d}, [x0]
    ldr     x1, [x0], #8
    eor     pair00.16b, pair00.16b, scratch.16b
    eor     lane00, lane00, x1
    adr     x2, 3f
    cmp     x0, x2
    b.ne    1b

    ldp     x1, x2, [sp, #STATES]
    ldr     x0, [sp, #STATES + 16]
    scalar_transfer stp, str
    vector_transfer vector_store_two, st1
    vector_saved ldp, 96
    scalar_saved ldp
    add     sp, sp, #FRAME
    ret
function_end keccak_permute_x3

    .p2align 3
2:  keccak_constants
3:
