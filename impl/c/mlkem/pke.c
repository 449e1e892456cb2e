/* K-PKE (FIPS 203, section 5), arranged so that batches of Keccak are always full. */
#include "common/wipe.h"
#include "mlkem/work.h"
#include "mlwe/kyber.h"

enum { N = MLKEM_N, ETA_2 = 2, PACKED_BYTES = N / 8 * MLKEM_Q_BITS };
enum { SET, ADD };
enum { AS_IT_IS, FOR_INTT };

static size_t sample_uniform(void *out, size_t have, const uint8_t *block)
{
    return have + mlkem_uniform((int16_t *)out + have, block);
}

/* Entry (i, j) of the matrix comes from rho || j || i. */
static void queue_row(mlkem_work *work, const uint8_t rho[32], unsigned i, int transposed)
{
    for (unsigned j = 0; j < work->params.rank; j++) {
        const uint32_t tail = KECCAK_TAIL(transposed ? i | j << 8 : j | i << 8, 2);
        keccak_pool_add(&work->secret.pool, (keccak_stream){rho, sample_uniform, work->rows[i][j],
                                                            tail, N, 32, SHAKE128_RATE});
    }
}

/* The room that the bytes of one noise polynomial take, in whole blocks. */
static size_t noise_room(unsigned eta)
{
    return eta == 2 ? SHAKE256_RATE : 2 * SHAKE256_RATE;
}

/* Gives the place for the next polynomial's bytes. */
static uint8_t *queue_noise(mlkem_work *work, uint8_t *out, const uint8_t seed[32], unsigned nonce,
                            unsigned eta)
{
    keccak_pool_add(&work->secret.pool,
                    (keccak_stream){seed, keccak_keep_bytes, out, KECCAK_TAIL(nonce, 1),
                                    (uint16_t)(64 * eta), 32, SHAKE256_RATE});
    return out + noise_room(eta);
}

/* Algorithm 13, from its second line. */
void kyber_keygen(uint8_t *ek, uint8_t *dk, const uint8_t rho_sigma[64], const mlwe_params *p)
{
    mlkem_work *work = mlkem_work_of(p);
    keccak_pool *pool = &work->secret.pool;
    const uint8_t *rho = rho_sigma, *sigma = rho_sigma + MLWE_SEED_BYTES;
    const unsigned rank = p->rank, eta = p->eta;
    int16_t *t = work->secret.sum, *s = work->secret.vector[0];

    // [keygen
    /* The streams are queued in the order in which the rows will need them. */
    size_t needed_by[MLKEM_MOST_RANK] = {0};
    uint8_t *noise = work->secret.noise;
    for (unsigned i = 0; i < rank; i++) {
        queue_row(work, rho, i, 0);
        for (unsigned nonce = i ? rank + i : 0; nonce <= rank + i; nonce++)
            noise = queue_noise(work, noise, sigma, nonce, eta);
        needed_by[i] = pool->added;
    }
    // keygen]

    keccak_pool_wait(pool, needed_by[0]);
    noise = work->secret.noise;
    for (unsigned j = 0; j < rank; j++, noise += noise_room(eta)) {
        mlkem_noise(t, noise, eta, SET);
        mlkem_ntt(t);
        mlkem_encode(dk + PACKED_BYTES * j, t, MLKEM_Q_BITS);
        mlkem_prepare(s + MLKEM_STRIDE * j, t, AS_IT_IS);
    }

    // [rows
    /* Each row of t is hashed as soon as it exists, and so shares batches with the later rows. */
    keccak_pool_open(&work->secret.hash, SHA3_256_RATE);
    for (unsigned i = 0; i < rank; i++, noise += noise_room(eta)) {
        int16_t *product = work->rows[rank][0];
        keccak_pool_wait(pool, needed_by[i]);
        mlkem_noise(t, noise, eta, SET);
        mlkem_ntt(t);
        mlkem_dot(product, work->rows[i][0], s, rank);
        for (size_t k = 0; k < N; k++)
            t[k] = (int16_t)(t[k] + product[k]);
        mlkem_encode(ek + PACKED_BYTES * i, t, MLKEM_Q_BITS);
        keccak_pool_absorb(pool, &work->secret.hash, ek + PACKED_BYTES * i, PACKED_BYTES);
    }
    // rows]
    secret_wipe(work->rows[rank][0], sizeof work->secret.sum);
    work->ek_hashed = PACKED_BYTES * rank;
    memcpy(ek + work->ek_hashed, rho, MLWE_SEED_BYTES);
}

void mlkem_expect_encryption(mlkem_work *work, const uint8_t rho[32])
{
    for (unsigned i = 0; i < work->params.rank; i++)
        queue_row(work, rho, i, 1);
}

int mlkem_load_public(mlkem_work *work, const uint8_t *ek)
{
    const unsigned rank = work->params.rank;
    int16_t room = 0; /* negative once a value has passed q - 1 */
    for (unsigned j = 0; j < rank; j++) {
        int16_t *t = work->rows[rank][j];
        mlkem_decode(t, ek + PACKED_BYTES * j, MLKEM_Q_BITS);
        for (size_t k = 0; k < N; k++)
            room |= (int16_t)(MLKEM_Q - 1 - t[k]);
    }
    return room < 0;
}

/* Algorithm 14. The two functions above have already been given ek and rho. */
void kyber_encrypt(mlwe_sink *c, const uint8_t *ek, const uint8_t rho[32], const uint8_t m[32],
                   const uint8_t r[32], const mlwe_params *p)
{
    (void)ek, (void)rho;
    mlkem_work *work = mlkem_work_of(p);
    const unsigned rank = p->rank;
    int16_t *u = work->secret.sum, *y = work->secret.vector[0];

    uint8_t *noise = work->secret.noise;
    for (unsigned nonce = 0; nonce <= 2 * rank; nonce++)
        noise = queue_noise(work, noise, r, nonce, nonce < rank ? p->eta : ETA_2);
    keccak_pool_wait(&work->secret.pool, work->secret.pool.added);

    noise = work->secret.noise;
    for (unsigned j = 0; j < rank; j++, noise += noise_room(p->eta)) {
        mlkem_noise(u, noise, p->eta, SET);
        mlkem_ntt(u);
        mlkem_prepare(y + MLKEM_STRIDE * j, u, FOR_INTT);
    }

    /* u = A^T y + e_1, and v = t^T y + e_2 + Decompress_1(m) is one more row of the same kind. */
    uint8_t *out = c->out;
    for (unsigned i = 0; i <= rank; i++, noise += noise_room(ETA_2)) {
        const size_t width = i < rank ? p->u_width : p->v_width;
        mlkem_dot(u, work->rows[i][0], y, rank);
        mlkem_intt(u);
        mlkem_noise(u, noise, ETA_2, ADD);
        if (i == rank) {
            mlkem_decode(y, m, 1); /* y is no longer needed */
            for (size_t k = 0; k < N; k++)
                u[k] = (int16_t)(u[k] + y[k]);
        }
        mlkem_encode(out, u, width);
        out += N / 8 * width;
    }
}

/* Algorithm 15: m = Compress_1(v - s^T u). */
void kyber_decrypt(uint8_t m[32], const uint8_t *c, const uint8_t *dk, const mlwe_params *p)
{
    mlkem_work *work = mlkem_work_of(p);
    MLKEM_ALIGNED int16_t s[MLKEM_MOST_RANK][MLKEM_STRIDE];
    int16_t *w = work->secret.sum, *u = work->secret.vector[0];
    for (unsigned j = 0; j < p->rank; j++, c += N / 8 * p->u_width) {
        mlkem_decode(s[j], dk + PACKED_BYTES * j, MLKEM_Q_BITS);
        mlkem_decode(w, c, p->u_width);
        mlkem_ntt(w);
        mlkem_prepare(u + MLKEM_STRIDE * j, w, FOR_INTT);
    }
    mlkem_dot(w, s[0], u, p->rank);
    for (unsigned j = 0; j < p->rank; j++)
        secret_wipe(s[j], N * sizeof *s[j]);
    mlkem_intt(w);

    int16_t *v = u;
    mlkem_decode(v, c, p->v_width);
    for (size_t k = 0; k < N; k++)
        w[k] = (int16_t)(v[k] - w[k]);
    mlkem_encode(m, w, 1);
}

/* The new ciphertext is always written whole, and then compared. */
void mlwe_put(mlwe_sink *sink, const uint8_t *bytes, size_t count)
{
    sink->difference |= ~secret_same(bytes, sink->expected, count);
}
