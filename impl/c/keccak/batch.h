/* Several independent permutations at once, wherever their states lie. Constant time. */
#ifndef KECCAK_BATCH_H
#define KECCAK_BATCH_H

#include "keccak/keccak.h"

enum { KECCAK_WIDEST_BATCH = 4 };

/* The number of states that the linked code permutes at the least cost for each. */
extern const size_t keccak_batch_width;

/* `count` is from 1 to KECCAK_WIDEST_BATCH. */
void keccak_permute_batch(uint64_t *const states[], size_t count);

#endif
