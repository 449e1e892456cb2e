#include "keccak/many.h"

void keccak_permute_many(keccak_sponge *sponges, size_t count)
{
    for (size_t k = 0; k < count; k++)
        keccak_permute(sponges[k].lanes);
}
