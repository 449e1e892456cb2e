#include "keccak/many.h"

void keccak_permute_x3(uint64_t a[25], uint64_t b[25], uint64_t c[25]);

void keccak_permute_many(keccak_sponge *sponges, size_t count)
{
    for (; count >= 3; count -= 3, sponges += 3)
        keccak_permute_x3(sponges[0].lanes, sponges[1].lanes, sponges[2].lanes);
    if (count == 2) {
        uint64_t idle[25] = {0};
        keccak_permute_x3(idle, sponges[0].lanes, sponges[1].lanes);
    } else if (count) {
        keccak_permute(sponges->lanes);
    }
}
