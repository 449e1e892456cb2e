/* The KEMs with flat arguments, as the driver passes them. */
#include <string.h>

#include "rlwe/parts.h"

/* After the schemes' own sets come the other forms of the secret key, as operations.py lists them.
 */
static rlwe_params member(size_t k)
{
    static const uint8_t smallest[3] = {RLWE_KYBER_512, RLWE_NEWHOPE_512, RLWE_COMPACT_512};
    rlwe_params p;
    if (k < RLWE_SETS)
        return rlwe_sets[k];
    if ((k -= RLWE_SETS) < 8)
        p = rlwe_sets[k], p.form = RLWE_AS_SEED;
    else
        p = rlwe_sets[smallest[(k - 8) / 2]], p.form = k % 2 ? RLWE_AS_COINS : RLWE_AS_PLAIN;
    return p;
}

void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set)
{
    rlwe_params p = member(set);
    rlwe_keygen(pk, sk, coins, &p);
}

void entry_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins, size_t set)
{
    rlwe_params p = member(set);
    rlwe_encaps(ct, ss, pk, coins, &p);
}

void entry_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, size_t set)
{
    rlwe_params p = member(set);
    rlwe_decaps(ss, ct, sk, &p);
}

size_t entry_secret_bytes(size_t set)
{
    rlwe_params p = member(set);
    return rlwe_secret_bytes(&p);
}

int entry_check_public(const uint8_t *pk, size_t bytes, size_t set)
{
    return rlwe_check_public(pk, bytes, &rlwe_sets[set]);
}

int entry_check_secret(const uint8_t *sk, size_t bytes, size_t ct_bytes, size_t set)
{
    return rlwe_check_secret(sk, bytes, ct_bytes, &rlwe_sets[set]);
}

void entry_emit(uint8_t *out, const int16_t *a, size_t ring, size_t width)
{
    RLWE_ALIGNED int16_t copy[1024];
    memcpy(copy, a, rlwe_rings[ring].n * sizeof *a);
    rlwe_emit(&(rlwe_sink){.out = out}, copy, (unsigned)ring, (unsigned)width);
}

/* A whole product in Kyber's ring, as slide 10 counts it. Overwrites both operands. */
void entry_product(int16_t *a, int16_t *b)
{
    rlwe_ntt(a, KYBER);
    rlwe_reduce(a, KYBER);
    rlwe_ntt(b, KYBER);
    rlwe_multiply(b, a, b, KYBER, 0, 128);
    rlwe_reduce(b, KYBER);
    rlwe_intt(b, KYBER);
}
