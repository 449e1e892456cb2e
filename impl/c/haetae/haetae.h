/* The signature scheme HAETAE, in its versions 1.0 and 2.0. Neither is the final Korean standard.
 * Key generation and signing are constant time, but for what they declassify. */
#ifndef HAETAE_HAETAE_H
#define HAETAE_HAETAE_H

#include "random/random.h"

/* An unsigned 128-bit integer. The sampler reads X as X / 2^76. */
typedef struct {
    uint64_t low, high;
} haetae_wide;

/* An alphabet for rANS. `count` common symbols start at `first`, and wrap round. The others have
 * frequency 1. */
typedef struct {
    uint16_t symbols, first, count;
    const uint16_t *frequencies;
} haetae_code;

typedef struct {
    unsigned version, rows, columns, tau;
    unsigned dropped;    /* bits, from the public key */
    unsigned alpha_bits; /* of the hint's step */
    uint32_t score_limit, mask_norm, accept_norm, verify_norm, scaled_radius;
    size_t signature_bytes, length_bases[2];
    haetae_wide newton_start[2];
    const uint16_t *cdt;
    haetae_code z, h;
} haetae_params;

enum {
    HAETAE_120_V2,
    HAETAE_120_V1,
    HAETAE_180_V2,
    HAETAE_180_V1,
    HAETAE_260_V2,
    HAETAE_260_V1,
    HAETAE_SETS
};
enum { HAETAE_MAX_PK = 2080, HAETAE_MAX_SK = 2752, HAETAE_MAX_SIGNATURE = 2948 };
extern const haetae_params haetae_sets[HAETAE_SETS];

static inline size_t haetae_pk_bytes(const haetae_params *p)
{
    return 32 + 32 * p->rows * (16 - p->dropped);
}

static inline size_t haetae_sk_bytes(const haetae_params *p)
{
    return haetae_pk_bytes(p) + 64 * (p->columns - 1) + 32 * p->rows * (2 + p->dropped) + 32;
}

/* Returns the number of candidates that it tried. */
unsigned haetae_keygen(uint8_t *pk, uint8_t *sk, random_source *random, const haetae_params *p);

/* Returns the number of rounds. Only version 1 uses `random`. A damaged key may never pass: then
 * the result is 0, and the signature is all zeros. */
unsigned haetae_sign(uint8_t *signature, const uint8_t *message, size_t message_bytes,
                     const uint8_t *sk, random_source *random, const haetae_params *p);

/* Returns 0 for a valid signature, and 1 for anything else. */
int haetae_verify(const uint8_t *signature, size_t signature_bytes, const uint8_t *message,
                  size_t message_bytes, const uint8_t *pk, const haetae_params *p);

#endif
