#include "keccak/many.h"

void keccak_permute_x2(uint64_t a[25], uint64_t b[25]);

void keccak_permute_many(keccak_sponge *sponges, size_t count)
{
    for (; count >= 2; count -= 2, sponges += 2)
        keccak_permute_x2(sponges[0].lanes, sponges[1].lanes);
    if (count)
        keccak_permute(sponges->lanes);
}
