/* K-PKE, the encryption scheme of FIPS 203, section 5, in the standard's names. Kyber of round 2
 * has the same scheme, with another sampler for the matrix A.
 *
 * A is never stored: each entry is multiplied as it is sampled. A product leaves a factor 1/R,
 * which the inverse transform cancels. */
#include "mlwe/kyber.h"

#include "common/bytes.h"
#include "mlwe/options.h"
#include "mlwe/original/original.h"
#include "mlwe/sample.h"
#include "mlwe/secret.h"
#include "mlwe/words.h"

enum {
    N = 256,
    Q = 3329,
    Q_BITS = 12,
    ETA_2 = 2,            /* the size of the errors in a ciphertext; p->eta is eta_1 */
    MINUS_INVERSE = 3327, /* -1/q modulo R */
    R_SQUARED = 1353,     /* modulo q */
    SEED_BYTES = 32
};

/* Values for the arguments `add` and `transposed`. */
enum { SET, ADD };
enum { AS_IT_IS, TRANSPOSED };

/* Algorithm 11, MultiplyNTTs, on `count` coefficients from `done` on. `a` has only those. The
 * product is added to `sum`, or else starts it. */
static void term(int16_t *sum, const int16_t *a, const int16_t *b, size_t done, size_t count,
                 int add)
{
    (add ? mlwe_multiply_add : mlwe_multiply)(sum, a, b, KYBER, done / 2, count / 2);
}

/* An entry of A times b, with the sampler of round 2, which keeps the 16-bit words below 19q. */
static MLWE_APART void times_words(int16_t *sum, keccak_sponge *sponge, const int16_t *b, int add)
{
    enum { CHUNK = MLWE_KYBER_STREAMS ? 64 : N };
    MLWE_ALIGNED int16_t a[CHUNK];
    const mlwe_ring *ring = &mlwe_rings[KYBER];
    // [stream
    for (size_t done = 0; done < N; done += CHUNK) {
        mlwe_accept(a, CHUNK, sponge, ring, ring->r);
        term(sum, a, b, done, CHUNK, add);
    }
    // stream]
}

#define TIMES_WORDS (ORIGINAL ? mlwe_times_words_from_blocks : times_words)

/* Cuts 12 bytes into eight 12-bit fields, and appends those below q at `to`. Returns the new end.
 * It reads before it writes, so `to` may reach into the same bytes. */
static inline int16_t *keep_fields(int16_t *to, const uint8_t *in)
{
    const uint32_t mask = (1 << Q_BITS) - 1;
    const uint32_t x = load_le32(in), y = load_le32(in + 4), z = load_le32(in + 8);
    const uint32_t fields[8] = {x,       x >> 12,          x >> 24 | y << 8, y >> 4,
                                y >> 16, y >> 28 | z << 4, z >> 8,           z >> 20};
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        if ((fields[i] & mask) < Q)
            *to++ = fields[i] & mask;
    return to;
}

/* An entry of A times b, with Algorithm 7, SampleNTT. Each block of the stream is squeezed into the
 * end of `a` and expanded towards its start. The kernel takes coefficients in groups of eight, so
 * up to seven wait for the next block. */
static MLWE_APART void times_fields(int16_t *sum, keccak_sponge *sponge, const int16_t *b, int add)
{
    enum { GROUP = 8, FIELDS_IN_BLOCK = SHAKE128_RATE * 8 / Q_BITS };
    MLWE_ALIGNED int16_t a[GROUP + FIELDS_IN_BLOCK];
    uint8_t *const block = (uint8_t *)a + sizeof a - SHAKE128_RATE;
    for (size_t done = 0, have = 0; done < N;) {
        int16_t *to = a + have;
        keccak_squeeze(sponge, block, SHAKE128_RATE);
        for (size_t i = 0; i < SHAKE128_RATE; i += 12)
            to = keep_fields(to, block + i);
        have = (size_t)(to - a);
        size_t count = have < N - done ? have / GROUP * GROUP : N - done;
        if (count)
            term(sum, a, b, done, count, add);
        done += count;
        have -= count;
        for (size_t i = 0; i < have % GROUP; i++)
            a[i] = a[count + i];
    }
}

/* Row i of A or of its transpose, times the vector v. Entry (i, j) comes from rho || j || i. */
static MLWE_APART void row_times(int16_t *sum, const uint8_t rho[32], unsigned i, int transposed,
                                 const int16_t *v, int add, const mlwe_params *p)
{
    keccak_sponge sponge;
    for (unsigned j = 0; j < p->rank; j++) {
        mlwe_stream(&sponge, SHAKE128_RATE, rho, transposed ? i | j << 8 : j | i << 8, 2);
        (ONLY_ML_KEM_768 || p->standard ? times_fields : TIMES_WORDS)(sum, &sponge, v + N * j,
                                                                      add || j);
    }
}

/* The inner product of v and a packed vector, which is unpacked half a polynomial at a time. */
static MLWE_APART void packed_times(int16_t *sum, const uint8_t *packed, const int16_t *v,
                                    unsigned rank)
{
    enum { HALF = N / 2 };
    MLWE_ALIGNED int16_t a[HALF];
    for (size_t i = 0; i < N * rank; i += HALF, packed += HALF * Q_BITS / 8) {
        mlwe_unpack(a, packed, HALF, Q_BITS);
        term(sum, a, v + i / N * N, i % N, HALF, i >= N);
    }
}

/* Algorithm 10, the inverse NTT, of a sum of products. */
static void transform_back(int16_t *a)
{
    mlwe_reduce(a, KYBER);
    mlwe_intt(a, KYBER);
}

/* Key generation holds s and one polynomial of t. With ERROR_APART it also holds one of e. */
#define KEYGEN_POLYNOMIALS(rank) ((rank) + 1 + (ERROR == ERROR_APART))

/* Algorithm 13, K-PKE.KeyGen, from its second line: t = A s + e, and ek = t || rho. */
static MLWE_APART void keygen(uint8_t *ek, uint8_t *dk, const uint8_t rho_sigma[64],
                              const mlwe_params *p, int16_t *polynomials)
{
    const uint8_t *rho = rho_sigma, *sigma = rho_sigma + SEED_BYTES;
    int16_t *s = polynomials, *t = s + N * p->rank;
    int16_t *e = ERROR == ERROR_APART ? t + N : t;
    mlwe_sink sink = {.out = ek};

    for (unsigned j = 0; j < p->rank; j++)
        mlwe_make_secret(s + N * j, dk, sigma, j, p);
    /* With no inverse transform to cancel the product's 1/R, s takes a factor R beforehand. */
    if (ERROR != ERROR_LATE && WORDWISE)
        mlwe_scale_words(s, (size_t)N * p->rank, R_SQUARED);
    else if (ERROR != ERROR_LATE)
        for (size_t k = 0; k < (size_t)N * p->rank; k++)
            s[k] = (int16_t)mlwe_montgomery(s[k] * R_SQUARED, MINUS_INVERSE, Q);

    for (unsigned i = 0; i < p->rank; i++) {
        // [error
        if (ERROR == ERROR_LATE) {
            row_times(t, rho, i, AS_IT_IS, s, SET, p);
            transform_back(t);
            mlwe_noise(t, sigma, p->rank + i, p->eta, KYBER, ADD);
            mlwe_ntt(t, KYBER);
        } else {
            mlwe_noise(e, sigma, p->rank + i, p->eta, KYBER, SET);
            mlwe_ntt_noise(e, KYBER);
            row_times(t, rho, i, AS_IT_IS, s, ERROR == ERROR_FIRST ? ADD : SET, p);
        }
        // error]
        if (ERROR == ERROR_APART)
            for (size_t k = 0; k < N; k++)
                t[k] = (int16_t)(t[k] + e[k]);
        mlwe_emit(&sink, t, KYBER, Q_BITS);
    }
    mlwe_put(&sink, rho, SEED_BYTES);
}

/* Encryption holds y and one polynomial of the ciphertext. */
#define ENCRYPT_POLYNOMIALS(rank) ((rank) + 1)

/* Algorithm 14, K-PKE.Encrypt. */
MLWE_INLINE void encrypt(mlwe_sink *c, const uint8_t *ek, const uint8_t rho[32],
                         const uint8_t m[32], const uint8_t r[32], const mlwe_params *p,
                         int16_t *polynomials)
{
    int16_t *y = polynomials, *u = y + N * p->rank;

    for (unsigned j = 0; j < p->rank; j++) {
        mlwe_noise(y + N * j, r, j, p->eta, KYBER, SET);
        mlwe_ntt_noise(y + N * j, KYBER);
    }

    /* u = A^T y + e_1, and v = t^T y + e_2 + Decompress_1(m). So v is made as one more row of u,
     * with t as the matrix's row. */
    for (unsigned i = 0; i <= p->rank; i++) {
        if (i < p->rank)
            row_times(u, rho, i, TRANSPOSED, y, SET, p);
        else
            packed_times(u, ek, y, p->rank);
        transform_back(u);
        mlwe_noise(u, r, p->rank + i, ETA_2, KYBER, ADD);
        if (i == p->rank)
            mlwe_add_message(u, N, m, (Q + 1) / 2);
        mlwe_emit(c, u, KYBER, i < p->rank ? p->u_width : p->v_width);
    }
}

/* Algorithm 15, K-PKE.Decrypt: m = Compress_1(v - s^T u). */
MLWE_APART void kyber_decrypt(uint8_t m[32], const uint8_t *c, const uint8_t *dk,
                              const mlwe_params *p)
{
    MLWE_ALIGNED int16_t sum[N], s[N], u[N];
    for (unsigned j = 0; j < p->rank; j++, c += N / 8 * p->u_width) {
        mlwe_load_secret(s, dk, j, p);
        if (p->form != MLWE_AS_NTT) /* a fresh transform is too large for this operand */
            mlwe_reduce(s, KYBER);
        mlwe_decompress(u, c, N, p->u_width, Q);
        mlwe_ntt(u, KYBER);
        term(sum, s, u, 0, N, j > 0);
    }
    transform_back(sum);

    int16_t *w = u;
    mlwe_decompress(w, c, N, p->v_width, Q);
    for (size_t i = 0; i < N; i++)
        w[i] = (int16_t)(w[i] - sum[i]);
    mlwe_emit(&(mlwe_sink){.out = m}, w, KYBER, 1);
}

/* Each rank has frames of its own size. */
#define DEFINE_FRAMES(rank)                                                                        \
    static MLWE_APART void keygen_##rank(uint8_t *ek, uint8_t *dk, const uint8_t rho_sigma[64],    \
                                         const mlwe_params *p)                                     \
    {                                                                                              \
        MLWE_ALIGNED int16_t polynomials[N * KEYGEN_POLYNOMIALS(rank)];                            \
        keygen(ek, dk, rho_sigma, p, polynomials);                                                 \
    }                                                                                              \
    static MLWE_APART void encrypt_##rank(mlwe_sink *c, const uint8_t *ek, const uint8_t rho[32],  \
                                          const uint8_t m[32], const uint8_t r[32],                \
                                          const mlwe_params *p)                                    \
    {                                                                                              \
        MLWE_ALIGNED int16_t polynomials[N * ENCRYPT_POLYNOMIALS(rank)];                           \
        encrypt(c, ek, rho, m, r, p, polynomials);                                                 \
    }
DEFINE_FRAMES(2)
DEFINE_FRAMES(3)
DEFINE_FRAMES(4)

void kyber_keygen(uint8_t *ek, uint8_t *dk, const uint8_t rho_sigma[64], const mlwe_params *p)
{
    if (ONLY_ML_KEM_768)
        keygen_3(ek, dk, rho_sigma, p);
    else if (p->rank <= 2)
        keygen_2(ek, dk, rho_sigma, p);
    else if (p->rank == 3)
        keygen_3(ek, dk, rho_sigma, p);
    else if (p->rank == 4)
        keygen_4(ek, dk, rho_sigma, p);
    else
        __builtin_trap();
}

void kyber_encrypt(mlwe_sink *c, const uint8_t *ek, const uint8_t rho[32], const uint8_t m[32],
                   const uint8_t r[32], const mlwe_params *p)
{
    if (ONLY_ML_KEM_768)
        encrypt_3(c, ek, rho, m, r, p);
    else if (p->rank <= 2)
        encrypt_2(c, ek, rho, m, r, p);
    else if (p->rank == 3)
        encrypt_3(c, ek, rho, m, r, p);
    else if (p->rank == 4)
        encrypt_4(c, ek, rho, m, r, p);
    else
        __builtin_trap();
}
