/* The encryption scheme of NewHope and NewHope-Compact. The second leaves a factor 1/R in its
 * public polynomial, and its two errors have each other's nonces. */
#include <string.h>

#include "mlwe/parts.h"

/* out = b times the public polynomial, over R if it is to go through an inverse transform. */
static MLWE_APART void public_times(int16_t *out, const uint8_t seed[32], const int16_t *b,
                                    int over_r, int add, const mlwe_params *p)
{
    const mlwe_ring *ring = &mlwe_rings[p->ring];
    const size_t d = ring->degree, least = d == 6 ? 32 : d == 8 ? 8 : d == 4 ? 16 : 64;
    const size_t blocks = mlwe_streams(p) ? least : ring->blocks;
    const int powers = (d == 1) + !over_r; /* of R, in the factor */
    const int32_t factor = powers == 2 ? ring->r_squared : powers ? ring->r : 1;
    MLWE_ALIGNED int16_t a[blocks * d];
    keccak_sponge sponge;
    for (size_t first = 0, stream = 0; first < ring->blocks; first += blocks) {
        for (size_t i = 0; i < blocks * d; i += 64) {
            mlwe_stream(&sponge, SHAKE128_RATE, seed, stream++, 1);
            mlwe_accept(a + i, 64, &sponge, ring, factor);
        }
        (add ? mlwe_multiply_add : mlwe_multiply)(out, a, b, p->ring, first, blocks);
    }
}

/* Index bits are reversed in NewHope's inverse, so it does not undo the forward transform. */
static void reverse(int16_t *a, size_t n)
{
    static const uint8_t five[32] = {0, 16, 8, 24, 4, 20, 12, 28, 2, 18, 10, 26, 6, 22, 14, 30,
                                     1, 17, 9, 25, 5, 21, 13, 29, 3, 19, 11, 27, 7, 23, 15, 31};
    /* An index is a row, for n = 512 one middle bit, and a column. Rows and columns change places.
     */
    const size_t side = n == 1024 ? 32 : 16, drop = n == 512;
    for (size_t middle = 0; middle < 32; middle += side) {
        for (size_t row = 1; row < side; row++) {
            int16_t *across = a + middle + 32 * row, *down = a + middle + (five[row] >> drop);
            for (size_t column = 0; column < row; column++, down += 32) {
                int16_t held = across[five[column] >> drop];
                across[five[column] >> drop] = *down, *down = held;
            }
        }
    }
}

/* b = the inverse transform of b times a packed polynomial. */
static MLWE_APART void packed_times(int16_t *b, const uint8_t *packed, unsigned index)
{
    const mlwe_ring *ring = &mlwe_rings[index];
    const size_t d = ring->degree, blocks = d == 1 ? 128 : 16;
    MLWE_ALIGNED int16_t a[128], part[16];
    for (size_t first = 0; first < ring->blocks; first += blocks) {
        if (d == 1)
            mlwe_unpack(a, packed + first / 4 * 7, 128, 14);
        for (size_t j = 0; d > 1 && j < d; j++) {
            mlwe_unpack(part, packed + 192 * j + first / 2 * 3, 16, 12);
#pragma GCC unroll 16
            for (size_t i = 0; i < 16; i++)
                a[d * i + j] = part[i];
        }
        mlwe_multiply(b, a, b, index, first, blocks);
    }
    mlwe_reduce(b, index);
    mlwe_intt(b, index);
    if (d == 1)
        reverse(b, ring->n);
}

MLWE_APART void newhope_keygen(uint8_t *pk, uint8_t *stored, const uint8_t seeds[64],
                               const mlwe_params *p)
{
    const size_t n = mlwe_rings[p->ring].n;
    MLWE_ALIGNED int16_t s[ERROR == ERROR_LATE ? n : 2 * n];
    int16_t *b = ERROR == ERROR_LATE ? s : s + n;
    mlwe_sink sink = {.out = pk};
    mlwe_make_secret(s, stored, seeds + 32, 0, p);
    if (ERROR == ERROR_LATE) {
        public_times(b, seeds, s, 1, 0, p);
        mlwe_reduce(b, p->ring);
        mlwe_intt(b, p->ring);
        mlwe_noise(b, seeds + 32, 1, p->eta, p->ring, 1);
        mlwe_ntt(b, p->ring);
    } else {
        mlwe_noise(b, seeds + 32, 1, p->eta, p->ring, 0);
        mlwe_ntt_noise(b, p->ring);
        public_times(b, seeds, s, 0, 1, p);
    }
    mlwe_emit(&sink, b, p->ring, p->u_width);
    mlwe_put(&sink, seeds, 32);
}

MLWE_APART void newhope_encrypt(mlwe_sink *sink, const uint8_t *pk, const uint8_t seed[32],
                                const uint8_t message[32], const uint8_t coin[32],
                                const mlwe_params *p)
{
    const mlwe_ring *ring = &mlwe_rings[p->ring];
    const unsigned compact = ring->degree > 1;
    MLWE_ALIGNED int16_t t[2 * ring->n];
    int16_t *u = t + ring->n;
    mlwe_noise(t, coin, 0, p->eta, p->ring, 0);
    mlwe_ntt_noise(t, p->ring);
    mlwe_noise(u, coin, 1 + compact, p->eta, p->ring, 0);
    mlwe_ntt_noise(u, p->ring);
    public_times(u, seed, t, 0, 1, p);
    mlwe_emit(sink, u, p->ring, p->u_width);

    packed_times(t, pk, p->ring);
    mlwe_noise(t, coin, 2 - compact, p->eta, p->ring, 1);
    mlwe_add_message(t, ring->n, message, ring->q / 2);
    mlwe_emit(sink, t, p->ring, p->v_width);
}

MLWE_APART void newhope_decrypt(uint8_t message[32], const uint8_t *ct, const uint8_t *stored,
                                const mlwe_params *p)
{
    const size_t n = mlwe_rings[p->ring].n;
    const int32_t q = mlwe_rings[p->ring].q, limit = (int32_t)n / 256 * q / 4;
    MLWE_ALIGNED int16_t x[n], v[128];
    mlwe_load_secret(x, stored, 0, p);
    packed_times(x, ct, p->ring);
    for (size_t i = 0; i < n; i += 128) {
        mlwe_decompress(v, ct + (n * p->u_width + i * p->v_width) / 8, 128, p->v_width, q);
        for (size_t j = 0; j < 128; j++)
            x[i + j] = (int16_t)(x[i + j] - v[j]);
    }
    mlwe_reduce(x, p->ring);
    for (size_t i = 0; i < 256; i++) {
        int32_t total = -limit;
        for (size_t j = i; j < n; j += 256) {
            int32_t distance = x[j] - q / 2;
            total += (distance ^ distance >> 31) - (distance >> 31);
        }
        x[i] = (int16_t)((uint32_t)total >> 31);
    }
    mlwe_pack(message, x, 256, 1);
}
