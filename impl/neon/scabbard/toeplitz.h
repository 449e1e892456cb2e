/* A Toeplitz matrix of size n is kept as its 2n diagonals: entry (i, j) is number n + i - j. */
#ifndef NEON_SCABBARD_TOEPLITZ_H
#define NEON_SCABBARD_TOEPLITZ_H

#include <arm_neon.h>

#include "scabbard/kernels.h"

typedef uint16x8_t lanes __attribute__((may_alias));
#define EACH(i, count) _Pragma("GCC unroll 16") for (size_t i = 0; i < count; i++)

enum { SPLIT = 9 * 4 }; /* vectors in a split matrix of size 64 */

void scabbard_toeplitz64(lanes *out, const lanes *blocks, const lanes *v, size_t step,
                         size_t terms);

#endif
