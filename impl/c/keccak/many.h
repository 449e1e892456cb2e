/* Independent sponges that advance together, so that one permutation can serve several. */
#ifndef KECCAK_MANY_H
#define KECCAK_MANY_H

#include "keccak/sponge.h"

void keccak_permute_many(keccak_sponge *sponges, size_t count);

/* The first `bytes` of each, end to end. All have just been finished, and have one rate. Each may
 * then go on alone. */
void keccak_squeeze_many(keccak_sponge *sponges, size_t count, uint8_t *out, size_t bytes);

#endif
