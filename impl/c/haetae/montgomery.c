#include "haetae/reduce.h"

enum { Q_INVERSE = 940508161 }; /* modulo 2^32 */

int32_t haetae_montgomery(int64_t a)
{
    int32_t multiple = (int32_t)((uint32_t)a * Q_INVERSE);
    return (int32_t)((a - (int64_t)multiple * HAETAE_Q) >> 32);
}
