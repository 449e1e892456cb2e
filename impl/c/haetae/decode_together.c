/* Each rANS symbol waits for the one before, so the two codes are read side by side. One look-up
 * serves nearly every symbol, and no branch is hard to predict. */
#include "common/bytes.h"
#include "common/secret.h"
#include "haetae/rans.h"

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    /* By a slot's top 10 bits, with room to overrun. A frequency of 0 means several symbols. */
    uint16_t frequencies[1032], offsets[1032], symbols[1032];
    uint32_t starts[RANS_MAX_SYMBOLS + 1];
    /* A symbol takes at most `precision` bits, so no code can read past this copy. */
    uint8_t bytes[8 + 2 * 256 * HAETAE_MAX_COLUMNS];
} table;

typedef struct {
    uint32_t x;
    const uint8_t *at;
    uint32_t slot; /* x's low bits, which the next look-up needs first */
} reader;

typedef uint16_t eight __attribute__((vector_size(16), aligned(2), may_alias));

INLINE reader start(table *t, const haetae_coded *coded, const haetae_code *code, size_t count,
                    unsigned precision)
{
    const uint16_t width = (uint16_t)(1 << (precision - 10));
    memset(t->bytes, 0, 8 + count * precision / 8);
    memcpy(t->bytes, coded->at, (size_t)(coded->end - coded->at));
    haetae_rans_starts(t->starts, code);
    for (uint16_t s = 0; s < code->symbols; s++) {
        const uint32_t low = t->starts[s], high = t->starts[s + 1],
                       first = (low + width - 1) / width;
        eight offsets = (eight){0, 1, 2, 3, 4, 5, 6, 7} * width + (uint16_t)(first * width - low);
        for (size_t i = first; i < high / width; i += 8, offsets += (uint16_t)(8 * width)) {
            *(eight *)(t->frequencies + i) = (eight){0} + (uint16_t)(high - low);
            *(eight *)(t->offsets + i) = offsets;
            *(eight *)(t->symbols + i) = (eight){0} + s;
        }
        t->frequencies[high / width] = 0;
        if (low <= high / width * width)
            t->symbols[high / width] = s;
    }
    const uint32_t x = load_le32(t->bytes);
    return (reader){x, t->bytes + 4, x & ((1u << precision) - 1)};
}

INLINE uint16_t next(reader *r, const table *t, unsigned precision)
{
    const uint32_t mask = (1u << precision) - 1, slot = r->slot, i = slot >> (precision - 10);
    uint32_t symbol = t->symbols[i], frequency = t->frequencies[i];
    uint32_t offset = t->offsets[i] + (slot - (i << (precision - 10)));
    if (precision > 10 && __builtin_expect(!frequency, 0)) {
        while (slot >= t->starts[symbol + 1])
            symbol++;
        frequency = t->starts[symbol + 1] - t->starts[symbol], offset = slot - t->starts[symbol];
    }
    uint32_t x = frequency * (r->x >> precision) + offset;
    if (__builtin_expect(x < RANS_LOW >> 8, 0))
        x = x << 8 | *r->at++;
    /* Both outcomes are made in any case, so there is no branch. */
    uint32_t byte = *r->at, refilled = secret_opaque(x << 8 | byte);
    uint32_t kept_slot = secret_opaque(x & mask), new_slot = secret_opaque((x << 8 & mask) | byte);
    r->at += x < RANS_LOW;
    r->slot = x < RANS_LOW ? new_slot : kept_slot;
    r->x = x < RANS_LOW ? refilled : x;
    return (uint16_t)symbol;
}

static int finish(haetae_coded *coded, reader r, const table *t)
{
    if (r.x != RANS_LOW || r.at - t->bytes > coded->end - coded->at)
        return 1;
    coded->at += r.at - t->bytes;
    return 0;
}

INLINE int decode(haetae_coded *z, haetae_coded *h, const haetae_params *p, unsigned precision)
{
    const size_t top = 256 * p->columns, outer = 256 * p->rows;
    table z_table, h_table;
    uint16_t *zs = z->symbols, *hs = h->symbols;
    reader first = start(&z_table, z, &p->z, top, precision);
    reader second = start(&h_table, h, &p->h, outer, precision);
    if (first.x < RANS_LOW || second.x < RANS_LOW || (first.x | second.x) >> 31)
        return 1;
    for (size_t i = 0; i < outer; i++)
        zs[i] = next(&first, &z_table, precision), hs[i] = next(&second, &h_table, precision);
    for (size_t i = outer; i < top; i++)
        zs[i] = next(&first, &z_table, precision);
    return finish(z, first, &z_table) || finish(h, second, &h_table);
}

int haetae_decode(haetae_coded *z, haetae_coded *h, const haetae_params *p)
{
    return p->version == 1 ? decode(z, h, p, 16) : decode(z, h, p, 10);
}
