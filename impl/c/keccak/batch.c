#include "keccak/batch.h"

const size_t keccak_batch_width = 1;

void keccak_permute_batch(uint64_t *const states[], size_t count)
{
    for (size_t k = 0; k < count; k++)
        keccak_permute(states[k]);
}
