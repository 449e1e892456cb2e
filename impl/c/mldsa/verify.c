/* FIPS 204, Algorithm 8. Nothing here is secret. */
#include "mldsa/parts.h"

/* Algorithm 21's tests: the positions rise within each polynomial, and unused places are zero. */
static int are_well_formed(const uint8_t *hints, const mldsa_params *p)
{
    size_t start = 0;
    for (unsigned i = 0; i < p->rows; i++) {
        const size_t end = hints[p->omega + i];
        if (end < start || end > p->omega)
            return 0;
        for (size_t k = start + 1; k < end; k++)
            if (hints[k - 1] >= hints[k])
                return 0;
        start = end;
    }
    while (start < p->omega)
        if (hints[start++])
            return 0;
    return 1;
}

/* Algorithm 40. Few coefficients have a hint, so all are decomposed and those few then moved. */
static void use_hints(int32_t *high, int32_t *w, const uint8_t *hints, unsigned i,
                      const mldsa_params *p)
{
    const int32_t last = p->high_width == 4 ? 15 : 43;
    mldsa_decompose(high, w, p);
    for (size_t k = i ? hints[p->omega + i - 1] : 0; k < hints[p->omega + i]; k++) {
        const int32_t moved = high[hints[k]] + (w[hints[k]] > 0 ? 1 : -1);
        high[hints[k]] = moved < 0 ? last : moved > last ? 0 : moved;
    }
}

int mldsa_verify(const uint8_t *signature, size_t length, const mldsa_message *message,
                 const uint8_t *pk, const mldsa_params *p)
{
    /* A z - c t1 2^d is one sum: t1 ends each row of the matrix, and -c 2^d ends z. */
    mldsa_poly rows[2][MOST_COLUMNS + 1], z[MOST_COLUMNS + 1], w, high;
    keccak_stream queue[KECCAK_QUEUE];
    mldsa_hasher h;
    size_t needed_by[MOST_ROWS];
    uint8_t mu[HASH_BYTES], packed[PACKED(6)];
    int16_t c[N];
    const unsigned columns = p->columns;
    if (length != p->signature_bytes || !mldsa_is_valid(message))
        return 1;
    const uint8_t *response = signature + p->commitment_bytes;
    const uint8_t *hints = response + PACKED(p->mask_width) * columns;
    if (!are_well_formed(hints, p))
        return 1;
    for (unsigned j = 0; j < columns; j++) {
        mldsa_unpack(z[j], response + PACKED(p->mask_width) * j, p->mask_width, (size_t)p->gamma1);
        if (mldsa_reaches(z[j], p->gamma1 - p->tau * p->eta))
            return 1;
        mldsa_ntt(z[j]);
    }

    keccak_pool_start(&h.pool, queue);
    for (unsigned i = 0; i < 2; i++)
        needed_by[i] = mldsa_queue_row(&h.pool, rows[i][0], pk, i, p);
    if (message->form != MLDSA_EXTERNAL_MU) {
        hash_open(&h);
        hash_absorb(&h, pk, p->pk_bytes);
        memcpy(mu, hash_finish(&h), HASH_BYTES);
    }
    mldsa_represent(mu, mu, message, &h);
    mldsa_challenge(c, signature, &h, p);
    for (size_t i = 0; i < N; i++)
        z[columns][i] = -c[i] * (1 << DROPPED_BITS);
    mldsa_ntt(z[columns]);

    hash_open(&h);
    hash_absorb(&h, mu, HASH_BYTES);
    for (unsigned i = 0; i < p->rows; i++) {
        int32_t *row = (int32_t *)rows[i % 2], *t1 = row + N * columns;
        mldsa_unpack(t1, pk + SEED_BYTES + PACKED(T1_WIDTH) * i, T1_WIDTH, 0);
        mldsa_ntt(t1);
        keccak_pool_wait(&h.pool, needed_by[i]);
        mldsa_dot(w, row, (const int32_t *)z, columns + 1);
        if (i + 2 < p->rows)
            needed_by[i + 2] = mldsa_queue_row(&h.pool, row, pk, i + 2, p);
        mldsa_intt(w);
        use_hints(high, w, hints, i, p);
        mldsa_pack(packed, high, p->high_width, 0);
        hash_absorb(&h, packed, PACKED(p->high_width));
    }
    return memcmp(hash_finish(&h), signature, p->commitment_bytes) != 0;
}
