/* ML-KEM-768 alone, for a device with little flash. It takes the place of kem.c and ntt.S, and
 * every source is built with ONLY_ML_KEM_768. The last argument of each function is not used. */
#include "mlwe/ml_kem.h"

void mlwe_kyber_forward(int16_t *a), mlwe_kyber_inverse(int16_t *a);

void mlwe_ntt(int16_t *a, unsigned ring)
{
    (void)ring;
    mlwe_kyber_forward(a);
}

void mlwe_ntt_noise(int16_t *a, unsigned ring)
{
    mlwe_ntt(a, ring);
}

void mlwe_intt(int16_t *a, unsigned ring)
{
    (void)ring;
    mlwe_kyber_inverse(a);
}

void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set)
{
    MLWE_ALIGNED uint8_t seeds[2 * MLWE_SEED_BYTES];
    (void)set;
    ml_kem_keygen(pk, sk, coins, &mlwe_sets[MLWE_ML_KEM_768], seeds);
}

void entry_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins, size_t set)
{
    mlwe_work work;
    (void)set;
    ml_kem_encaps(ct, ss, pk, coins, &mlwe_sets[MLWE_ML_KEM_768], &work);
}

void entry_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, size_t set)
{
    mlwe_work work;
    (void)set;
    ml_kem_decaps(ss, ct, sk, &mlwe_sets[MLWE_ML_KEM_768], NULL, &work);
}
