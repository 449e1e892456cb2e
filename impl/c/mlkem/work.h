/* What one operation of ML-KEM works in, shared by kem.c and pke.c. */
#ifndef MLKEM_WORK_H
#define MLKEM_WORK_H

#include "keccak/pool.h"
#include "mlkem/kernels.h"
#include "mlwe/transform.h"

enum { MLKEM_MOST_RANK = 4, MLKEM_MOST_CT_BYTES = 1568 };

typedef struct {
    mlwe_params params; /* first, since mlwe/ml_kem.h hands on only a pointer to this */
    size_t ek_hashed;   /* the bytes of ek that `secret.hash` has absorbed */
    keccak_stream queue[(MLKEM_MOST_RANK + 2) * MLKEM_MOST_RANK + 1];
    /* The matrix by rows, and then t as one more row. */
    MLKEM_ALIGNED int16_t rows[MLKEM_MOST_RANK + 1][MLKEM_MOST_RANK][MLKEM_STRIDE];
    struct {
        keccak_pool pool;
        keccak_sponge hash;
        mlwe_work transform;
        MLKEM_ALIGNED int16_t sum[MLKEM_N];
        MLKEM_ALIGNED int16_t vector[MLKEM_MOST_RANK][MLKEM_STRIDE];
        /* Nine polynomials from one block each, or five of which two need two blocks. */
        uint8_t noise[(2 * MLKEM_MOST_RANK + 1) * SHAKE256_RATE];
    } secret;
} mlkem_work;

static inline mlkem_work *mlkem_work_of(const mlwe_params *p)
{
    return (mlkem_work *)p;
}

/* Starts on the transposed matrix for encryption, which needs nothing but the public seed. */
void mlkem_expect_encryption(mlkem_work *work, const uint8_t rho[32]);

/* Decodes t for encryption, and returns 0 if all of it is below q. */
int mlkem_load_public(mlkem_work *work, const uint8_t *ek);

#endif
