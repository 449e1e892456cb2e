/* NIST's interface on the functions of libarmlattice.a, which scheme.h names. */
#include "api.h"
#include "coins.h"

void SCHEME_KEYGEN(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set);

#ifdef SCHEME_CHECK_PUBLIC
int SCHEME_CHECK_PUBLIC(const uint8_t *pk, size_t bytes, size_t set);
int SCHEME_CHECK_SECRET(const uint8_t *sk, size_t bytes, size_t ct_bytes, size_t set);
#else
#define SCHEME_CHECK_PUBLIC(...) 0
#define SCHEME_CHECK_SECRET(...) 0
#endif

int NAMED(crypto_kem_keypair_derand)(uint8_t *pk, uint8_t *sk, const uint8_t *coins)
{
    SCHEME_KEYGEN(pk, sk, coins, SCHEME_SET);
    return 0;
}

#ifdef SCHEME_CHECKS_KEYS
int SCHEME_ENCAPS(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins, size_t set);
int SCHEME_DECAPS(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, size_t set);

int NAMED(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins)
{
    return -SCHEME_ENCAPS(ct, ss, pk, coins, SCHEME_SET);
}

int NAMED(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    return -SCHEME_DECAPS(ss, ct, sk, SCHEME_SET);
}
#else
void SCHEME_ENCAPS(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins, size_t set);
void SCHEME_DECAPS(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, size_t set);

int NAMED(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins)
{
    if (SCHEME_CHECK_PUBLIC(pk, SCHEME_PK_BYTES, SCHEME_SET))
        return -1;
    SCHEME_ENCAPS(ct, ss, pk, coins, SCHEME_SET);
    return 0;
}

int NAMED(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    if (SCHEME_CHECK_SECRET(sk, SCHEME_SK_BYTES, SCHEME_CT_BYTES, SCHEME_SET))
        return -1;
    SCHEME_DECAPS(ss, ct, sk, SCHEME_SET);
    return 0;
}
#endif

int NAMED(crypto_kem_keypair)(uint8_t *pk, uint8_t *sk)
{
    uint8_t coins[SCHEME_MOST_COINS];
    draw_coins(coins, (const size_t[]){SCHEME_KEYGEN_DRAWS});
    int status = NAMED(crypto_kem_keypair_derand)(pk, sk, coins);
    wipe(coins, sizeof coins);
    return status;
}

int NAMED(crypto_kem_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    uint8_t coins[SCHEME_MOST_COINS];
    draw_coins(coins, (const size_t[]){SCHEME_ENCAPS_DRAWS});
    int status = NAMED(crypto_kem_enc_derand)(ct, ss, pk, coins);
    wipe(coins, sizeof coins);
    return status;
}
