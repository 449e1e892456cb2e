#include "haetae/reduce.h"

/* The residue in [0, modulus). The quotient's estimate is off by at most one either way. */
// [barrett
static inline int64_t barrett(int32_t a, int64_t modulus)
{
    int64_t r = a - (a * ((INT64_C(1) << 32) / modulus) >> 32) * modulus;
    r += r >> 31 & 2 * modulus;
    return r - (~((r - modulus) >> 31) & modulus);
}
// barrett]

int32_t haetae_freeze(int32_t a)
{
    return (int32_t)barrett(a, HAETAE_Q);
}

int32_t haetae_reduce32_2q(int32_t a)
{
    int64_t r = barrett(a, 2 * HAETAE_Q);
    return (int32_t)(r - (~((r - HAETAE_Q) >> 31) & 2 * HAETAE_Q));
}
