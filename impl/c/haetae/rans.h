/* Range asymmetric numeral systems. The symbols are public. */
#ifndef HAETAE_RANS_H
#define HAETAE_RANS_H

#include "haetae/kernels.h"

enum { RANS_LOW = 1 << 23, RANS_MAX_SYMBOLS = 504 };

static inline unsigned haetae_precision(const haetae_params *p)
{
    return p->version == 1 ? 16 : 10;
}

/* Where each symbol's slots start, and then their total. */
void haetae_rans_starts(uint32_t starts[RANS_MAX_SYMBOLS + 1], const haetae_code *code);
/* Writes backwards from `end`, at most 2 count + 4 bytes. Returns where the code starts. */
uint8_t *haetae_rans_write(uint8_t *end, const uint16_t *symbols, size_t count,
                           const haetae_code *code, unsigned precision);
/* Returns 0 if the code starts and ends in a valid state. */
int haetae_rans_read(haetae_coded *coded, size_t count, const haetae_code *code,
                     unsigned precision);

#endif
