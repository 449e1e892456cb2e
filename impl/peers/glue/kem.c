/* The operations of armlattice/kem.py, on someone else's KEM.
 *
 * PEER_KEYGEN, PEER_ENCAPS and PEER_DECAPS name its three functions. PEER_KEYGEN_COINS and
 * PEER_ENCAPS_COINS are the numbers of random bytes that the first two draw. */
#include "randombytes.h"

int PEER_KEYGEN(uint8_t *pk, uint8_t *sk);
int PEER_ENCAPS(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int PEER_DECAPS(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins)
{
    offer_coins(coins, PEER_KEYGEN_COINS);
    PEER_KEYGEN(pk, sk);
}

void entry_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins)
{
    offer_coins(coins, PEER_ENCAPS_COINS);
    PEER_ENCAPS(ct, ss, pk);
}

void entry_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    PEER_DECAPS(ss, ct, sk);
}
