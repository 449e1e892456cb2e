#include "keccak/many.h"

#include <string.h>

void keccak_squeeze_many(keccak_sponge *sponges, size_t count, uint8_t *out, size_t bytes)
{
    const size_t rate = sponges->rate;
    for (size_t done = 0; done < bytes; done += rate) {
        size_t part = bytes - done < rate ? bytes - done : rate;
        keccak_permute_many(sponges, count);
        for (size_t k = 0; k < count; k++) {
            if (part == SHAKE256_RATE) /* a constant length is copied inline */
                memcpy(out + k * bytes + done, sponges[k].lanes, SHAKE256_RATE);
            else if (part == SHAKE128_RATE)
                memcpy(out + k * bytes + done, sponges[k].lanes, SHAKE128_RATE);
            else
                memcpy(out + k * bytes + done, sponges[k].lanes, part);
            sponges[k].used = part;
        }
    }
}
