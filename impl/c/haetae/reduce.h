/* Reductions of one value. As in the designers' code, each is a function in a file of its own. */
#ifndef HAETAE_REDUCE_H
#define HAETAE_REDUCE_H

#include "haetae/kernels.h"

/* a / 2^32 modulo q, of size at most q/2 + |a| / 2^32. */
int32_t haetae_montgomery(int64_t a);
int32_t haetae_freeze(int32_t a);
int32_t haetae_reduce32_2q(int32_t a);

#endif
