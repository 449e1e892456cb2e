#include "common/bytes.h"
#include "haetae/kernels.h"

size_t haetae_uniform(int32_t *out, size_t wanted, const uint8_t *words, size_t count)
{
    size_t have = 0;
    for (size_t i = 0; i < count && have < wanted; i++) {
        uint16_t word = load_le16(words + 2 * i);
        if (word < HAETAE_Q)
            out[have++] = word;
    }
    return have;
}
