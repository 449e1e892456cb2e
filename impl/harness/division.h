/* A division takes a time that depends on its operands, and QEMU's trace does not show them. So the
 * audit build replaces each one by an undefined instruction, whose handler reveals the operands and
 * computes the quotient. armlattice/checks/audit.py makes the replacement. */
#ifndef HARNESS_DIVISION_H
#define HARNESS_DIVISION_H

#include "audit.h"

/* Bit by bit, since a division here would be replaced too. Dividing by 0 gives 0, as on Arm. */
static uint64_t harness_quotient(uint64_t x, uint64_t y, int is_signed)
{
    int x_negative = is_signed && x >> 63, y_negative = is_signed && y >> 63;
    uint64_t quotient = 0;
    x = x_negative ? -x : x;
    y = y_negative ? -y : y;
    /* The quotient has no higher bit than the operands' lengths allow. */
    int top = y && x >= y ? __builtin_clzll(y) - __builtin_clzll(x) : -1;
    for (int bit = top; bit >= 0; bit--)
        if (x >> bit >= y) {
            x -= y << bit;
            quotient |= (uint64_t)1 << bit;
        }
    return x_negative != y_negative ? -quotient : quotient;
}

/* Carries out `word` on the saved registers if it is a replaced division, and says if it was. */
static int harness_divide(uint32_t word, uintptr_t *registers)
{
#ifdef __aarch64__
    if ((word & 0x7fe0f800) != 0x3ac00800)
        return 0;
    unsigned d = word & 31, n = word >> 5 & 31, m = word >> 16 & 31;
    int is_signed = word >> 10 & 1, narrow = !(word >> 31);
#else
    if ((word & 0x0fd0f0f0) != 0x0710f0f0)
        return 0;
    unsigned d = word >> 16 & 15, n = word & 15, m = word >> 8 & 15;
    int is_signed = !(word >> 21 & 1), narrow = 1;
#endif
    uint64_t x = n == 31 ? 0 : registers[n], y = m == 31 ? 0 : registers[m]; /* 31 reads as zero */
    if (narrow) {
        x = is_signed ? (uint64_t)(int32_t)x : (uint32_t)x;
        y = is_signed ? (uint64_t)(int32_t)y : (uint32_t)y;
    }
    harness_reveal(x);
    harness_reveal(y);
    uint64_t quotient = harness_quotient(x, y, is_signed);
    if (d != 31)
        registers[d] = (uintptr_t)(narrow ? (uint32_t)quotient : quotient);
    return 1;
}

#endif
