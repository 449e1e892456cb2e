#include "mldsa/parts.h"

#include "common/bytes.h"

enum { MOST_CONTEXT_BYTES = 255 };

static size_t sample_uniform(void *out, size_t have, const uint8_t *block)
{
    return have + mldsa_uniform((int32_t *)out + have, N - have, block);
}

size_t mldsa_queue_row(keccak_pool *pool, int32_t *row, const uint8_t rho[32], unsigned i,
                       const mldsa_params *p)
{
    for (unsigned j = 0; j < p->columns; j++)
        keccak_pool_add(pool, (keccak_stream){rho, sample_uniform, row + N * j,
                                              KECCAK_TAIL(j | i << 8, 2), N, 32, SHAKE128_RATE});
    return pool->added;
}

int mldsa_is_valid(const mldsa_message *message)
{
    static const uint8_t digest_bytes[] = {
        [MLDSA_SHA2_256] = 32,
        [MLDSA_SHA2_384] = 48,
        [MLDSA_SHA2_512] = 64,
        [MLDSA_SHA2_224] = 28,
        [MLDSA_SHA2_512_224] = 28,
        [MLDSA_SHA2_512_256] = 32,
        [MLDSA_SHA3_224] = 28,
        [MLDSA_SHA3_256] = 32,
        [MLDSA_SHA3_384] = 48,
        [MLDSA_SHA3_512] = 64,
        [MLDSA_SHAKE_128] = 32,
        [MLDSA_SHAKE_256] = 64,
        [MLDSA_EXTERNAL_MU] = HASH_BYTES,
    };
    const size_t form = message->form;
    if (form >= sizeof digest_bytes ||
        (digest_bytes[form] && message->length != digest_bytes[form]))
        return 0;
    return message->context_length <= (form < MLDSA_INTERNAL ? MOST_CONTEXT_BYTES : 0);
}

void mldsa_represent(uint8_t mu[HASH_BYTES], const uint8_t tr[HASH_BYTES],
                     const mldsa_message *message, mldsa_hasher *h)
{
    const mldsa_form form = message->form;
    if (form == MLDSA_EXTERNAL_MU) {
        memcpy(mu, message->bytes, HASH_BYTES);
        return;
    }
    hash_open(h);
    hash_absorb(h, tr, HASH_BYTES);
    if (form != MLDSA_INTERNAL) {
        const uint8_t prefix[] = {form != MLDSA_PURE, (uint8_t)message->context_length};
        hash_absorb(h, prefix, sizeof prefix);
        if (message->context_length)
            hash_absorb(h, message->context, message->context_length);
    }
    if (form != MLDSA_INTERNAL && form != MLDSA_PURE) {
        /* 2.16.840.1.101.3.4.2.form, in DER. */
        const uint8_t identifier[] = {6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, (uint8_t)form};
        hash_absorb(h, identifier, sizeof identifier);
    }
    if (message->length)
        hash_absorb(h, message->bytes, message->length);
    memcpy(mu, hash_finish(h), HASH_BYTES);
}

void mldsa_challenge(int16_t c[N], const uint8_t *commitment, mldsa_hasher *h,
                     const mldsa_params *p)
{
    hash_open(h);
    hash_absorb(h, commitment, p->commitment_bytes);
    const uint8_t *block = hash_finish(h);
    uint64_t signs = load_le64(block);
    memset(c, 0, N * sizeof *c);
    for (size_t i = N - p->tau, used = sizeof signs; i < N;) {
        if (used == SHAKE256_RATE)
            block = keccak_pool_squeeze(&h->pool, &h->sponge), used = 0;
        const size_t j = block[used++];
        if (j <= i) {
            c[i++] = c[j];
            c[j] = signs & 1 ? -1 : 1;
            signs >>= 1;
        }
    }
}

// [decompose
/* The high part is ceil((w - gamma2) / (2 gamma2)). That divisor is 2^shift times an odd number,
 * and the reciprocal of this, rounded up to 25 bits, gives exact quotients below 2^15. */
static inline void decompose(int32_t *restrict high, int32_t *restrict w, int32_t intervals,
                             unsigned shift)
{
    const int32_t width = (Q - 1) / intervals, reciprocal = (1 << 25) / (width >> shift) + 1;
    for (size_t i = 0; i < N; i++) {
        /* The last half of an interval, just below q, belongs with the first. */
        const int32_t below = w[i] + (w[i] >> 31 & Q) - Q;
        const int32_t x = below + ((below + width / 2) >> 31 & Q);
        const int32_t quotient = ((x + width / 2 - 1) >> shift) * reciprocal >> 25;
        high[i] = quotient & ~(quotient >> 31);
        w[i] = x - high[i] * width;
    }
}
// decompose]

void mldsa_decompose(int32_t *restrict high, int32_t *restrict w, const mldsa_params *p)
{
    if (p->high_width == 4)
        decompose(high, w, 16, 9);
    else
        decompose(high, w, 44, 11);
}

uint8_t mldsa_reaches(const int32_t a[N], int32_t bound)
{
    int32_t room = 0; /* negative once a coefficient has passed either end */
    for (size_t i = 0; i < N; i++)
        room |= (bound - 1 - a[i]) | (bound - 1 + a[i]);
    return (uint8_t)((uint32_t)room >> 31);
}
