#include "haetae/rans.h"

#include "common/bytes.h"

void haetae_rans_starts(uint32_t starts[RANS_MAX_SYMBOLS + 1], const haetae_code *code)
{
    starts[0] = 0;
    for (size_t s = 0; s < code->symbols; s++) {
        size_t k = s + (s < code->first ? code->symbols : 0) - code->first;
        starts[s + 1] = starts[s] + (k < code->count ? code->frequencies[k] : 1);
    }
}

uint8_t *haetae_rans_write(uint8_t *end, const uint16_t *symbols, size_t count,
                           const haetae_code *code, unsigned precision)
{
    uint32_t starts[RANS_MAX_SYMBOLS + 1], x = RANS_LOW;
    haetae_rans_starts(starts, code);
    while (count--) {
        uint32_t start = starts[symbols[count]], frequency = starts[symbols[count] + 1] - start;
        for (; x >= frequency << (31 - precision); x >>= 8)
            *--end = (uint8_t)x;
        x = (x / frequency << precision) + x % frequency + start;
    }
    store_le32(end - 4, x);
    return end - 4;
}

int haetae_rans_read(haetae_coded *coded, size_t count, const haetae_code *code, unsigned precision)
{
    uint32_t starts[RANS_MAX_SYMBOLS + 1];
    uint16_t first[1024]; /* the symbol, or with 16 bits the lowest one, for a slot's top 10 bits */
    const uint8_t *at = coded->at, *end = coded->end;
    if (end - at < 4)
        return 1;
    uint32_t x = load_le32(at);
    if (x < RANS_LOW || x >> 31)
        return 1;
    at += 4;
    haetae_rans_starts(starts, code);
    for (uint32_t s = 0, i = 0; s < code->symbols; s++)
        for (uint32_t stop = ((starts[s + 1] - 1) >> (precision - 10)) + 1; i < stop; i++)
            first[i] = (uint16_t)s;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = x & ((1u << precision) - 1), s = first[slot >> (precision - 10)];
        while (slot >= starts[s + 1])
            s++;
        coded->symbols[i] = (uint16_t)s;
        x = (starts[s + 1] - starts[s]) * (x >> precision) + slot - starts[s];
        while (x < RANS_LOW && at < end)
            x = x << 8 | *at++;
    }
    coded->at = at;
    return x != RANS_LOW;
}
