/* The KEMs with flat arguments, as the driver passes them. */
#include <string.h>

#include "mlwe/parts.h"

/* After the schemes' own sets come the other forms of the secret key, as operations.py lists them.
 */
static mlwe_params member(size_t k)
{
    static const uint8_t smallest[3] = {MLWE_KYBER_512, MLWE_NEWHOPE_512, MLWE_COMPACT_512};
    mlwe_params p;
    if (k < MLWE_SETS)
        return mlwe_sets[k];
    if ((k -= MLWE_SETS) < 8)
        p = mlwe_sets[k], p.form = MLWE_AS_SEED;
    else
        p = mlwe_sets[smallest[(k - 8) / 2]], p.form = k % 2 ? MLWE_AS_COINS : MLWE_AS_PLAIN;
    return p;
}

void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set)
{
    mlwe_params p = member(set);
    mlwe_keygen(pk, sk, coins, &p);
}

void entry_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins, size_t set)
{
    mlwe_params p = member(set);
    mlwe_encaps(ct, ss, pk, coins, &p);
}

void entry_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, size_t set)
{
    mlwe_params p = member(set);
    mlwe_decaps(ss, ct, sk, &p);
}

size_t entry_secret_bytes(size_t set)
{
    mlwe_params p = member(set);
    return mlwe_secret_bytes(&p);
}

int entry_check_public(const uint8_t *pk, size_t bytes, size_t set)
{
    return mlwe_check_public(pk, bytes, &mlwe_sets[set]);
}

int entry_check_secret(const uint8_t *sk, size_t bytes, size_t ct_bytes, size_t set)
{
    return mlwe_check_secret(sk, bytes, ct_bytes, &mlwe_sets[set]);
}

void entry_emit(uint8_t *out, const int16_t *a, size_t ring, size_t width)
{
    MLWE_ALIGNED int16_t copy[1024];
    memcpy(copy, a, mlwe_rings[ring].n * sizeof *a);
    mlwe_emit(&(mlwe_sink){.out = out}, copy, (unsigned)ring, (unsigned)width);
}

/* A variant that brings a scheme of its own need not have these two. */
#pragma weak mlwe_decompress
#pragma weak mlwe_unpack

void entry_expand(int16_t *out, const uint8_t *bytes, size_t ring, size_t width)
{
    const mlwe_ring r = mlwe_rings[ring];
    if (width < r.width)
        mlwe_decompress(out, bytes, r.n, (unsigned)width, r.q);
    else
        mlwe_unpack(out, bytes, r.n, (unsigned)width);
}

/* A whole product in Kyber's ring, as slide 10 counts it. Overwrites both operands. */
void entry_product(int16_t *a, int16_t *b)
{
    mlwe_ntt(a, KYBER);
    mlwe_reduce(a, KYBER);
    mlwe_ntt(b, KYBER);
    mlwe_multiply(b, a, b, KYBER, 0, 128);
    mlwe_reduce(b, KYBER);
    mlwe_intt(b, KYBER);
}
