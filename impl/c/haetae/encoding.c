/* The tail of a signature: two length bytes, the codes of z and h, and zeros. Version 2 stores both
 * lengths above a base. Version 1 stores only the first, and its designers' verifier checks neither
 * that nor the padding; this one does. */
#include "common/bytes.h"
#include "haetae/parts.h"
#include "haetae/rans.h"

static size_t room(const haetae_params *p)
{
    return p->signature_bytes - 32 - 256 * p->columns - 2;
}

int haetae_write_tail(uint8_t *tail, const uint16_t *symbols, const haetae_params *p)
{
    uint8_t codes[2 * 256 * HAETAE_MAX_POLYS + 8], *end = codes + sizeof codes;
    const size_t top = 256 * p->columns;
    for (size_t i = 0; i < top; i++)
        if (symbols[i] >= p->z.symbols)
            return 1;
    uint8_t *h = haetae_rans_write(end, symbols + top, 256 * p->rows, &p->h, haetae_precision(p));
    uint8_t *z = haetae_rans_write(h, symbols, top, &p->z, haetae_precision(p));
    size_t used = (size_t)(end - z), first = (size_t)(h - z) - p->length_bases[0];
    size_t second = (size_t)(end - h) - p->length_bases[1];
    if (used > room(p) || (p->version == 2 && (first | second) > 255))
        return 1;
    store_le16(tail, (uint16_t)(p->version == 1 ? first : first | second << 8));
    memcpy(tail + 2, z, used);
    memset(tail + 2 + used, 0, room(p) - used);
    return 0;
}

int haetae_read_tail(uint16_t *symbols, const uint8_t *tail, const haetae_params *p)
{
    const uint8_t *codes = tail + 2;
    size_t split = p->version == 1 ? load_le16(tail) : tail[0] + p->length_bases[0];
    size_t used = p->version == 1 ? room(p) : split + tail[1] + p->length_bases[1];
    if (split > used || used > room(p))
        return 1;
    haetae_coded z = {codes, codes + split, symbols};
    haetae_coded h = {z.end, codes + used, symbols + 256 * p->columns};
    if (haetae_decode(&z, &h, p) || z.at != z.end || (p->version == 2 && h.at != h.end))
        return 1;
    for (; h.at < codes + room(p); h.at++)
        if (*h.at)
            return 1;
    return 0;
}
