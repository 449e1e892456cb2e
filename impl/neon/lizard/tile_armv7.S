// void lizard_tile(uint16_t *b, size_t stride, const uint16_t *a, const int16_t *s, size_t depth)
// An 8 x 8 tile of B -= A * S modulo 2^16; lizard/tile.h gives the layouts. Secret: s, b.
// Armv7-A NEON, scheduled for the Cortex-A53. Writes all vector registers; saves r4-r8 and d8-d15.
//
// SPLIT_LOADS=0 loads straight into the vector registers, to show what the detour is worth.
// FETCH_AHEAD=1 adds a sixth argument, `ahead`, as lizard/tile.h explains.
#include "asm.h"

#ifndef SPLIT_LOADS
#define SPLIT_LOADS 1
#endif

// A line that L2 has lost takes 180 cycles to come, which is as long as 288 bytes of panel last.
#define PANEL_AHEAD 384

tile    .req r0
stride  .req r1
strip   .req r2
panel   .req r3
depth   .req r12
ahead   .req r8
// d0-d7: rows 0-7 of A, four k each.  q4-q7: four rows of S.  q8-q15: rows 0-7 of the tile.

// [phase
// A quarter of a step: four rows of the tile times two values of k, in 8 multiplications. Meanwhile
// it fills four idle registers x0-x3 from 32 bytes at \from + \at. A vector load cannot issue beside
// a multiplication but an integer load can, and the move across then shares a vector load's cycle.
.macro phase t0, t1, t2, t3, a0, a1, a2, a3, s0, k0, s1, k1, x0, x1, x2, x3, from, at, spare:vararg
#if SPLIT_LOADS
    vmls.i16 \t0, \s0, \a0[\k0]
    ldr     r4, [\from, #\at + 24]
    vmls.i16 \t1, \s0, \a1[\k0]
    ldr     r5, [\from, #\at + 28]
    vmls.i16 \t2, \s0, \a2[\k0]
    ldr     r6, [\from, #\at + 8]
    vmls.i16 \t3, \s0, \a3[\k0]
    ldr     r7, [\from, #\at + 12]
    vldr    \x0, [\from, #\at]
    vmov    \x3, r4, r5
    vmls.i16 \t0, \s1, \a0[\k1]
    vldr    \x2, [\from, #\at + 16]
    vmov    \x1, r6, r7
#else
    vmls.i16 \t0, \s0, \a0[\k0]
    vmls.i16 \t1, \s0, \a1[\k0]
    vmls.i16 \t2, \s0, \a2[\k0]
    vmls.i16 \t3, \s0, \a3[\k0]
    vldr    \x0, [\from, #\at]
    vldr    \x1, [\from, #\at + 8]
    vldr    \x2, [\from, #\at + 16]
    vldr    \x3, [\from, #\at + 24]
    vmls.i16 \t0, \s1, \a0[\k1]
#endif
    vmls.i16 \t1, \s1, \a1[\k1]
    \spare
    vmls.i16 \t2, \s1, \a2[\k1]
    vmls.i16 \t3, \s1, \a3[\k1]
.endm
// phase]

// `ahead` moves on by 16 bytes at each step, so it reaches a new cache line at every fourth.
.macro fetch_ahead instruction:vararg
#if FETCH_AHEAD
    \instruction
#endif
.endm

function_begin lizard_tile
    ldr     depth, [sp]
#if FETCH_AHEAD
    push    {r4-r8}
    ldr     ahead, [sp, #24]
#else
    push    {r4-r7}
#endif
    vpush   {d8-d15}
    lsl     stride, stride, #1
    vldm    strip, {d0-d3}
    mov     r4, tile
    vldm    panel, {d8-d11}
.irp row, q8, q9, q10, q11, q12, q13, q14, q15
    vld1.16 {\row}, [r4], stride
.endr

// [loop
1:  //     tile rows           rows of A       S, k   S, k   fills              from       in the spare slot
    phase q8,  q9,  q10, q11,  d0, d1, d2, d3, q4, 0, q5, 1, d12, d13, d14, d15, panel, 32, pld [panel, #PANEL_AHEAD]
    fetch_ahead pld [ahead]
    phase q8,  q9,  q10, q11,  d0, d1, d2, d3, q6, 2, q7, 3, d4,  d5,  d6,  d7,  strip, 32, add panel, panel, #64
    fetch_ahead add ahead, ahead, #16
    phase q12, q13, q14, q15,  d4, d5, d6, d7, q4, 0, q5, 1, d0,  d1,  d2,  d3,  strip, 64, pld [strip, #192]
    subs    depth, depth, #4
    phase q12, q13, q14, q15,  d4, d5, d6, d7, q6, 2, q7, 3, d8,  d9,  d10, d11, panel, 0,  add strip, strip, #64
    bne     1b
// loop]

.irp row, q8, q9, q10, q11, q12, q13, q14, q15
    vst1.16 {\row}, [tile], stride
.endr
    vpop    {d8-d15}
#if FETCH_AHEAD
    pop     {r4-r8}
#else
    pop     {r4-r7}
#endif
    bx      lr
function_end lizard_tile
