/* What every assembly form of Keccak-f[1600] shares. Lane x + 5y is called lane<x><y>. */
#ifndef NEON_KECCAK_ROUND_H
#define NEON_KECCAK_ROUND_H

/* clang-format off */

/* Rho and pi move 24 lanes round one cycle. This calls `step to, from, column, rotation` for all
 * but its two ends, 11 -> 10 by 44 and 10 -> 02 by 1. Each step frees the next one's target. */
.macro keccak_cycle step
    \step 11, 41, 4, 20
    \step 41, 24, 2, 61
    \step 24, 42, 4, 39
    \step 42, 04, 0, 18
    \step 04, 20, 2, 62
    \step 20, 22, 2, 43
    \step 22, 32, 3, 25
    \step 32, 43, 4, 8
    \step 43, 34, 3, 56
    \step 34, 03, 0, 41
    \step 03, 40, 4, 27
    \step 40, 44, 4, 14
    \step 44, 14, 1, 2
    \step 14, 31, 3, 55
    \step 31, 13, 1, 45
    \step 13, 01, 0, 36
    \step 01, 30, 3, 28
    \step 30, 33, 3, 21
    \step 33, 23, 2, 15
    \step 23, 12, 1, 10
    \step 12, 21, 2, 6
    \step 21, 02, 0, 3
.endm

/* FIPS 202, Algorithm 5. Each constant has seven bits of an LFSR, at places 2^j - 1. */
.macro keccak_constants
    .set .Llfsr, 1
    .rept 24
        .set .Lconstant, 0
        .irp place, 0, 1, 3, 7, 15, 31, 63
            .set .Lconstant, .Lconstant | ((.Llfsr & 1) << \place)
            .set .Llfsr, (.Llfsr << 1) ^ ((.Llfsr >> 7) * 0x171)
        .endr
        .quad .Lconstant
    .endr
.endm

/* clang-format on */

#endif
