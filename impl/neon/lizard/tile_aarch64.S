// void lizard_tile(uint16_t *b, size_t stride, const uint16_t *a, const int16_t *s, size_t depth)
// An 8 x 16 tile of B -= A * S modulo 2^16; lizard/tile.h gives the layouts. Secret: s, b.
// Base Armv8-A, scheduled for the Cortex-A53. Writes x0-x7, v0-v11 and v16-v31; saves d8-d11.
//
// SPLIT_LOADS=0 loads straight into the vector registers, to show what the detour is worth.
// FETCH_AHEAD=1 adds a sixth argument, `ahead`, as lizard/tile.h explains.
#include "asm.h"

#ifndef SPLIT_LOADS
#define SPLIT_LOADS 1
#endif

tile    .req x0
stride  .req x1
strip   .req x2
panel   .req x3
depth   .req x4
ahead   .req x5
upper   .req x7 // the upper half of the vector that is being filled
// v0-v3 and v4-v7: A for this step and the next, two rows and four k each.
// v8-v11: this row of S and the next.  v16-v31: the tile, two vectors a row.

// Starts to load vector \new and completes vector \old, in one cycle. A vector load cannot issue
// beside a multiplication, so each upper half travels through an integer register, whose load can.
.macro fill new, old, from, at
#if SPLIT_LOADS
    ldr     d\new, [\from, #\at]
    ins     v\old\().d[1], upper
#else
    ldr     q\new, [\from, #\at]
#endif
.endm

.macro fetch_upper from, at
#if SPLIT_LOADS
    ldr     upper, [\from, #\at + 8]
#endif
.endm

// Two rows of the tile times one row of S. The instruction in \beside shares the first cycle.
.macro two_rows t0, t1, t2, t3, a, k0, k1, s0, s1, beside:vararg
    mls     v\t0\().8h, v\s0\().8h, v\a\().h[\k0]
    \beside
    mls     v\t1\().8h, v\s1\().8h, v\a\().h[\k0]
    mls     v\t2\().8h, v\s0\().8h, v\a\().h[\k1]
    mls     v\t3\().8h, v\s1\().8h, v\a\().h[\k1]
.endm

// The whole tile times one row of S, in 16 multiplications. Meanwhile it loads a vector of A into
// \x and the next row of S into \y and \z, and completes \old, which the previous phase began.
.macro phase a0, a1, a2, a3, k0, k1, s0, s1, old, y, z, s_at, x, a_at, spare:vararg
    fill    \y, \old, panel, \s_at
    two_rows 16, 17, 18, 19, \a0, \k0, \k1, \s0, \s1, fetch_upper panel, \s_at
    fill    \z, \y, panel, \s_at+16
    two_rows 20, 21, 22, 23, \a1, \k0, \k1, \s0, \s1, fetch_upper panel, \s_at+16
    fill    \x, \z, strip, \a_at
    two_rows 24, 25, 26, 27, \a2, \k0, \k1, \s0, \s1, fetch_upper strip, \a_at
    two_rows 28, 29, 30, 31, \a3, \k0, \k1, \s0, \s1, \spare
.endm

.macro each_row move, at
    \move   {v16.8h, v17.8h}, [\at], stride
    \move   {v18.8h, v19.8h}, [\at], stride
    \move   {v20.8h, v21.8h}, [\at], stride
    \move   {v22.8h, v23.8h}, [\at], stride
    \move   {v24.8h, v25.8h}, [\at], stride
    \move   {v26.8h, v27.8h}, [\at], stride
    \move   {v28.8h, v29.8h}, [\at], stride
    \move   {v30.8h, v31.8h}, [\at], stride
.endm

function_begin lizard_tile
    stp     d8, d9, [sp, #-32]!
    stp     d10, d11, [sp, #16]
    lsl     stride, stride, #1
    mov     x6, tile
    ld1     {v0.8h-v3.8h}, [strip]
    fetch_upper strip, 48
    ldp     q8, q9, [panel]
    each_row ld1, x6

1:  //    A           k     S       old  next S       next A  in the spare slot
slothy_start: // for `armlattice schedule`
    phase 0, 1, 2, 3, 0, 4, 8,  9,  3,   10, 11, 32,  4, 64,  prfm pldl1keep, [panel, #384]
    phase 0, 1, 2, 3, 1, 5, 10, 11, 4,   8,  9,  64,  5, 80,  prfm pldl1keep, [strip, #256]
    phase 0, 1, 2, 3, 2, 6, 8,  9,  5,   10, 11, 96,  6, 96,  prfm pldl1keep, [panel, #448]
    phase 0, 1, 2, 3, 3, 7, 10, 11, 6,   8,  9,  128, 7, 112, prfm pldl1keep, [strip, #320]
#if FETCH_AHEAD
    prfm    pldl2keep, [ahead]
#endif
    phase 4, 5, 6, 7, 0, 4, 8,  9,  7,   10, 11, 160, 0, 128, prfm pldl1keep, [panel, #512]
    phase 4, 5, 6, 7, 1, 5, 10, 11, 0,   8,  9,  192, 1, 144, prfm pldl1keep, [panel, #576]
#if FETCH_AHEAD
    add     ahead, ahead, #32
#endif
    phase 4, 5, 6, 7, 2, 6, 8,  9,  1,   10, 11, 224, 2, 160, add panel, panel, #256
    subs    depth, depth, #8
    phase 4, 5, 6, 7, 3, 7, 10, 11, 2,   8,  9,  0,   3, 176, add strip, strip, #128
slothy_end:
    b.ne    1b

    each_row st1, tile
    ldp     d10, d11, [sp, #16]
    ldp     d8, d9, [sp], #32
    ret
function_end lizard_tile
