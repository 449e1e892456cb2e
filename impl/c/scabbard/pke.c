#include "scabbard/pke.h"

#include <string.h>

#include "keccak/sponge.h"
#include "scabbard/kernels.h"

/* Half of the step that rounding from q to p removes. */
static unsigned half_step(const scabbard_params *p)
{
    return 1u << (p->q_bits - p->p_bits - 1);
}

static void draw_secret(int16_t *s, scabbard_secret *prepared, const uint8_t seed[32],
                        const scabbard_params *p)
{
    uint8_t random[576];
    shake128(random, p->n / 4 * p->rank * p->eta, seed, 32);
    scabbard_sample(s, random, p);
    scabbard_prepare(prepared, s, p);
}

/* Packs Round(A s), or the same for the transpose of A. */
static void rounded_product(uint8_t *out, const uint8_t seed[32], int transposed,
                            const scabbard_secret *s, const scabbard_params *p)
{
    SCABBARD_ALIGNED uint16_t b[SCABBARD_MAX_VECTOR];
    size_t total = p->n * p->rank;
    unsigned half = half_step(p), dropped = (p->q_bits - p->p_bits) & 15;
    // [rounded
    scabbard_multiply_matrix(b, seed, transposed, s, p);
    for (size_t i = 0; i < total; i++)
        b[i] = (uint16_t)(b[i] + half) >> dropped;
    scabbard_pack(out, b, total, p->p_bits);
    // rounded]
}

/* The product of a packed vector and s. Returns the vector's length in bytes. */
static size_t inner_product(uint16_t *v, const uint8_t *packed, const scabbard_secret *s,
                            const scabbard_params *p)
{
    SCABBARD_ALIGNED uint16_t b[SCABBARD_MAX_VECTOR];
    scabbard_unpack(b, packed, p->n * p->rank, p->p_bits);
    scabbard_multiply(v, b, 1, 0, p->n, s, p);
    return scabbard_pk_bytes(p) - 32;
}

void scabbard_pke_keygen(uint8_t *pk, uint8_t *secret, const uint8_t coins[64],
                         const scabbard_params *p)
{
    SCABBARD_ALIGNED int16_t s[SCABBARD_MAX_VECTOR];
    scabbard_secret prepared;
    uint8_t *seed = pk + scabbard_pk_bytes(p) - 32;
    shake128(seed, 32, coins, 32);
    draw_secret(s, &prepared, coins + 32, p);
    rounded_product(pk, seed, 1, &prepared, p);
    scabbard_pack(secret, (const uint16_t *)s, p->n * p->rank, p->eta + 1);
}

void scabbard_encrypt(uint8_t *ct, const uint8_t *pk, const uint8_t message[32],
                      const uint8_t seed[32], const scabbard_params *p)
{
    SCABBARD_ALIGNED int16_t s[SCABBARD_MAX_VECTOR];
    SCABBARD_ALIGNED uint16_t v[SCABBARD_MAX_N], mu[SCABBARD_MAX_N];
    scabbard_secret prepared;
    uint8_t copies[96];
    draw_secret(s, &prepared, seed, p);
    size_t split = inner_product(v, pk, &prepared, p);
    rounded_product(ct, pk + split, 0, &prepared, p);

    for (unsigned i = 0; i < 3; i++) /* only Florete reads past the first */
        memcpy(copies + 32 * i, message, 32);
    scabbard_unpack(mu, copies, p->n, p->message_bits);
    unsigned half = half_step(p), place = (p->p_bits - p->message_bits) & 15;
    unsigned dropped = (p->p_bits - p->t_bits) & 15;
    for (size_t i = 0; i < p->n; i++)
        v[i] = (uint16_t)(v[i] + half - (mu[i] << place)) >> dropped;
    scabbard_pack(ct + split, v, p->n, p->t_bits);
}

void scabbard_decrypt(uint8_t message[32], const uint8_t *ct, const uint8_t *secret,
                      const scabbard_params *p)
{
    SCABBARD_ALIGNED uint16_t s[SCABBARD_MAX_VECTOR], v[SCABBARD_MAX_N], u[SCABBARD_MAX_N];
    scabbard_secret prepared;
    size_t total = p->n * p->rank;
    unsigned sign = 1u << p->eta;
    scabbard_unpack(s, secret, total, p->eta + 1);
    for (size_t i = 0; i < total; i++)
        s[i] = (uint16_t)((s[i] ^ sign) - sign);
    scabbard_prepare(&prepared, (const int16_t *)s, p);
    scabbard_unpack(u, ct + inner_product(v, ct, &prepared, p), p->n, p->t_bits);

    unsigned place = (p->p_bits - p->message_bits) & 15, dropped = (p->p_bits - p->t_bits) & 15;
    unsigned offset = (1u << place) / 2 - (1u << dropped) / 2 + half_step(p);
    for (size_t i = 0; i < p->n; i++)
        v[i] = (uint16_t)(v[i] + offset - (u[i] << dropped)) >> place;
    if (p->n == 768) /* the majority of three copies, without the reference's branch */
        for (size_t i = 0; i < 256; i++)
            v[i] = (v[i] & v[i + 256]) | ((v[i] | v[i + 256]) & v[i + 512]);
    scabbard_pack(message, v, p->n == 768 ? 256 : p->n, p->message_bits);
}
