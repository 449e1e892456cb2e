/* The ways to store a secret polynomial. */
#include <string.h>

#include "rlwe/parts.h"

static void shift(int16_t *s, size_t n, int by)
{
    for (size_t i = 0; i < n; i++)
        s[i] = (int16_t)(s[i] + by);
}

void rlwe_make_secret(int16_t *s, uint8_t *stored, const uint8_t seed[32], unsigned j,
                      const rlwe_params *p)
{
    const size_t n = rlwe_rings[p->ring].n, width = rlwe_rings[p->ring].width,
                 plain = p->eta == 8 ? 5 : 3;
    rlwe_noise(s, seed, j, p->eta, p->ring, 0);
    if (p->form == RLWE_AS_PLAIN) {
        shift(s, n, p->eta);
        rlwe_pack(stored + n / 8 * plain * j, s, n, plain);
        shift(s, n, -p->eta);
    }
    rlwe_ntt_noise(s, p->ring);
    if (p->form == RLWE_AS_NTT)
        rlwe_emit(&(rlwe_sink){.out = stored + n / 8 * width * j}, s, p->ring, width);
    if (p->form == RLWE_AS_SEED)
        memcpy(stored, seed, 32);
}

// [load
void rlwe_load_secret(int16_t *s, const uint8_t *stored, unsigned j, const rlwe_params *p)
{
    const size_t n = rlwe_rings[p->ring].n, width = rlwe_rings[p->ring].width,
                 plain = p->eta == 8 ? 5 : 3;
    if (p->form == RLWE_AS_NTT) {
        rlwe_unpack(s, stored + n / 8 * width * j, n, width);
    } else if (p->form == RLWE_AS_SEED) {
        rlwe_noise(s, stored, j, p->eta, p->ring, 0);
        rlwe_ntt_noise(s, p->ring);
    } else { /* a damaged key may hold values that no noise has */
        rlwe_unpack(s, stored + n / 8 * plain * j, n, plain);
        shift(s, n, -p->eta);
        rlwe_ntt(s, p->ring);
    }
}
// load]
