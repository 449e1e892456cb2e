/* The encryption scheme of Kyber and ML-KEM. */
#include "common/bytes.h"
#include "mlwe/parts.h"

enum { Q = 3329, MINUS_INVERSE = 3327, R_SQUARED = 1353, CHUNK = STREAMED ? 64 : 256 };

/* The first term starts the sum, unless it is to be added. */
static void term(int16_t *sum, const int16_t *a, const int16_t *b, size_t done, size_t count,
                 int add)
{
    (add ? mlwe_multiply_add : mlwe_multiply)(sum, a, b, KYBER, done / 2, count / 2);
}

/* Round 2 keeps 16-bit words below 19q. */
static MLWE_APART void times_words(int16_t *sum, keccak_sponge *sponge, const int16_t *b, int add)
{
    MLWE_ALIGNED int16_t a[CHUNK];
    const mlwe_ring *ring = &mlwe_rings[KYBER];
    // [stream
    for (size_t done = 0; done < 256; done += CHUNK) {
        mlwe_accept(a, CHUNK, sponge, ring, ring->r);
        term(sum, a, b, done, CHUNK, add);
    }
    // stream]
}

/* Eight fields of three words. It may write where it has read. */
static inline int16_t *keep_fields(int16_t *to, const uint8_t *in)
{
    const uint32_t x = load_le32(in), y = load_le32(in + 4), z = load_le32(in + 8);
    const uint32_t fields[8] = {x,       x >> 12,          x >> 24 | y << 8, y >> 4,
                                y >> 16, y >> 28 | z << 4, z >> 8,           z >> 20};
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        if ((fields[i] & 4095) < Q)
            *to++ = fields[i] & 4095;
    return to;
}

/* ML-KEM keeps 12-bit fields below q. A block of the stream is expanded where it lies. */
static MLWE_APART void times_fields(int16_t *sum, keccak_sponge *sponge, const int16_t *b, int add)
{
    MLWE_ALIGNED int16_t a[8 + 112];
    uint8_t *const block = (uint8_t *)a + sizeof a - SHAKE128_RATE;
    for (size_t done = 0, have = 0; done < 256;) {
        int16_t *to = a + have;
        keccak_squeeze(sponge, block, SHAKE128_RATE);
        for (size_t i = 0; i < SHAKE128_RATE; i += 12)
            to = keep_fields(to, block + i);
        have = (size_t)(to - a);
        size_t count = have < 256 - done ? have / 8 * 8 : 256 - done;
        if (count)
            term(sum, a, b, done, count, add);
        done += count, have -= count;
        for (size_t i = 0; i < have % 8; i++)
            a[i] = a[count + i];
    }
}

/* A row of the matrix, or a column, times v, over R. */
static MLWE_APART void row_times(int16_t *sum, const uint8_t seed[32], unsigned i, int transposed,
                                 const int16_t *v, int add, const mlwe_params *p)
{
    keccak_sponge sponge;
    for (unsigned j = 0; j < p->rank; j++) {
        mlwe_stream(&sponge, SHAKE128_RATE, seed, transposed ? i | j << 8 : j | i << 8, 2);
        (p->standard ? times_fields : times_words)(sum, &sponge, v + 256 * j, add || j);
    }
}

static void transform_back(int16_t *a)
{
    mlwe_reduce(a, KYBER);
    mlwe_intt(a, KYBER);
}

MLWE_APART void kyber_keygen(uint8_t *pk, uint8_t *stored, const uint8_t seeds[64],
                             const mlwe_params *p)
{
    MLWE_ALIGNED int16_t s[256 * (p->rank + 1 + (ERROR == ERROR_APART))];
    int16_t *t = s + 256 * p->rank, *e = t + 256 * (ERROR == ERROR_APART);
    mlwe_sink sink = {.out = pk};
    for (unsigned j = 0; j < p->rank; j++)
        mlwe_make_secret(s + 256 * j, stored, seeds + 32, j, p);
    for (size_t k = 0; ERROR != ERROR_LATE && k < 256u * p->rank;
         k++) /* to cancel the product's 1/R */
        s[k] = (int16_t)mlwe_montgomery(s[k] * R_SQUARED, MINUS_INVERSE, Q);
    for (unsigned i = 0; i < p->rank; i++) {
        // [error
        if (ERROR == ERROR_LATE) {
            row_times(t, seeds, i, 0, s, 0, p);
            transform_back(t);
            mlwe_noise(t, seeds + 32, p->rank + i, p->eta, KYBER, 1);
            mlwe_ntt(t, KYBER);
        } else {
            mlwe_noise(e, seeds + 32, p->rank + i, p->eta, KYBER, 0);
            mlwe_ntt_noise(e, KYBER);
            row_times(t, seeds, i, 0, s, ERROR == ERROR_FIRST, p);
        }
        // error]
        for (size_t k = 0; ERROR == ERROR_APART && k < 256; k++)
            t[k] = (int16_t)(t[k] + e[k]);
        mlwe_emit(&sink, t, KYBER, 12);
    }
    mlwe_put(&sink, seeds, 32);
}

static MLWE_APART void packed_times(int16_t *sum, const uint8_t *packed, const int16_t *v,
                                    unsigned rank)
{
    MLWE_ALIGNED int16_t a[128];
    for (size_t i = 0; i < 256 * rank; i += 128, packed += 192) {
        mlwe_unpack(a, packed, 128, 12);
        term(sum, a, v + i / 256 * 256, i % 256, 128, i >= 256);
    }
}

MLWE_APART void kyber_encrypt(mlwe_sink *sink, const uint8_t *pk, const uint8_t seed[32],
                              const uint8_t message[32], const uint8_t coin[32],
                              const mlwe_params *p)
{
    MLWE_ALIGNED int16_t y[256 * (p->rank + 1)];
    int16_t *u = y + 256 * p->rank;
    for (unsigned j = 0; j < p->rank; j++) {
        mlwe_noise(y + 256 * j, coin, j, p->eta, KYBER, 0);
        mlwe_ntt_noise(y + 256 * j, KYBER);
    }
    for (unsigned i = 0; i <= p->rank; i++) { /* the last is v */
        if (i < p->rank)
            row_times(u, seed, i, 1, y, 0, p);
        else
            packed_times(u, pk, y, p->rank);
        transform_back(u);
        mlwe_noise(u, coin, p->rank + i, 2, KYBER, 1);
        if (i == p->rank)
            mlwe_add_message(u, 256, message, (Q + 1) / 2);
        mlwe_emit(sink, u, KYBER, i < p->rank ? p->u_width : p->v_width);
    }
}

MLWE_APART void kyber_decrypt(uint8_t message[32], const uint8_t *ct, const uint8_t *stored,
                              const mlwe_params *p)
{
    MLWE_ALIGNED int16_t sum[256], s[256], u[256];
    for (unsigned j = 0; j < p->rank; j++, ct += 32 * p->u_width) {
        mlwe_load_secret(s, stored, j, p);
        if (p->form != MLWE_AS_NTT)
            mlwe_reduce(s, KYBER);
        mlwe_decompress(u, ct, 256, p->u_width, Q);
        mlwe_ntt(u, KYBER);
        term(sum, s, u, 0, 256, j > 0);
    }
    transform_back(sum);
    mlwe_decompress(u, ct, 256, p->v_width, Q);
    for (size_t i = 0; i < 256; i++)
        u[i] = (int16_t)(u[i] - sum[i]);
    mlwe_emit(&(mlwe_sink){.out = message}, u, KYBER, 1);
}
