// void keccak_permute_three(uint64_t a[25], uint64_t b[25], uint64_t c[25])
// void keccak_permute_four(uint64_t a[25], uint64_t b[25], uint64_t c[25], uint64_t d[25])
// The vector units work on b and c while the integer units work on a, and then on d at twice the
// pace. The idea is Becker and Kannwischer's (Indocrypt 2022). It uses the SHA-3 instructions if
// the variant `needs` them. Constant time. Saves x19-x30 and d8-d15.
#include "asm.h"
#include "lazy.h"
#include "vector.h"

#define PAIR      160 // the addresses of b and c
#define SCALARS   176 // that of the state in the integer registers, and that of d
#define CONSTANTS 192 // those of the next round constant, for the vectors and for the integers
#define SPILL     208
#define FRAME     224

#define VECTOR_STEPS 160 // the sizes of a round's pieces, added up

// [hybrid
// The vector round is cut into pieces, each with its size in instructions. Only those that start
// between .Lfrom and .Lto are assembled.
.macro piece size, work:vararg
    .if .Lat >= .Lfrom && .Lat < .Lto
        \work
    .endif
    .set .Lat, .Lat + \size
.endm

// The integer round calls this as it goes, and the vector round catches up with it.
.macro beside steps
    .set .Ldone, .Ldone + \steps
    .set .Lfrom, .Lto
    .set .Lto, .Ldone * VECTOR_STEPS / (SCALAR_STEPS * .Lrounds)
    .set .Lat, 0
    vector_pieces
.endm
// hybrid]

.macro move_piece to, from, column, rotation
    piece   3, vector_move \to, \from, \column, \rotation
.endm

.macro vector_pieces
    .irp x, 0, 1, 2, 3, 4
        piece 4, vector_parity \x
    .endr
    piece   19, vector_theta
    keccak_cycle move_piece
    piece   5, vector_close_cycle
    .irp y, 0, 1, 2, 3, 4
        piece 10, chi \y
    .endr
.endm

// Each pass is one round in the vectors, and `rounds` in the integer registers.
.macro hybrid name, rounds
function_begin \name
    sub     sp, sp, #FRAME
    scalar_saved stp
    vector_saved stp, 96
    stp     x1, x2, [sp, #PAIR]
    stp     x0, x3, [sp, #SCALARS]
    vector_transfer vector_load_two, ld1
    adr     x1, .Lconstants
1:  scalar_transfer ldp, ldr
    borrow_all
    adr     x2, .Lconstants
2:  stp     x1, x2, [sp, #CONSTANTS]
    .set .Lrounds, \rounds
    .set .Ldone, 0
    .set .Lto, 0
    .if \rounds == 2
        lazy_round SPILL
        ldr     x0, [sp, #CONSTANTS + 8]
        ldr     x0, [x0]
        eor     lane00, lane00, x0
    .endif
    lazy_round SPILL
    ldp     x1, x2, [sp, #CONSTANTS]
    adr     x3, .Lconstants + 8 * (24 - \rounds)
    ldr     x0, [x2, #8 * (\rounds - 1)]
    ld1r    {scratch.2d}, [x1], #8
    cmp     x2, x3
    add     x2, x2, #8 * \rounds
    eor     lane00, lane00, x0
    eor     pair00.16b, pair00.16b, scratch.16b
    b.ne    2b

    ldr     x0, [sp, #SCALARS]
    for_each_lane settle
    scalar_transfer stp, str
    .if \rounds == 2
        ldr     x0, [sp, #SCALARS + 8]
        str     x0, [sp, #SCALARS]
        cmp     x1, x2                  // The vectors have half of their rounds to go, or none.
        b.ne    1b
    .endif
    ldp     x1, x2, [sp, #PAIR]
    vector_transfer vector_store_two, st1
    vector_saved ldp, 96
    scalar_saved ldp
    add     sp, sp, #FRAME
    ret
function_end \name
.endm

#if WIDTH >= 3
    hybrid  keccak_permute_three, 1
#endif
#if WIDTH == 4
    hybrid  keccak_permute_four, 2
#endif

    .text
    .p2align 3
.Lconstants:
    keccak_constants
