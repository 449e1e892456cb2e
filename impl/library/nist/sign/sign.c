/* NIST's interface on the functions of libarmlattice.a, which scheme.h names. */
#include <string.h>

#include "api.h"
#include "coins.h"

int SCHEME_VERIFY(const uint8_t *signature, size_t signature_bytes, const uint8_t *message,
                  size_t bytes, const uint8_t *pk, size_t set);

#ifdef SCHEME_OWN_DRAWS
/* The scheme draws from a generator. One of this kind calls the function that its state holds. */
enum { BY_CALLBACK = 255 };
typedef union {
    void (*draw)(uint8_t *out, size_t bytes);
    uint8_t state[48];
} generator;

unsigned SCHEME_KEYGEN(uint8_t *pk, uint8_t *sk, uint8_t *state, size_t kind, size_t set);
unsigned SCHEME_SIGN(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk,
                     uint8_t *state, size_t kind, size_t set);

static void draw(uint8_t *out, size_t bytes)
{
    randombytes(out, bytes);
}

int NAMED(crypto_sign_keypair)(uint8_t *pk, uint8_t *sk)
{
    SCHEME_KEYGEN(pk, sk, (generator){draw}.state, BY_CALLBACK, SCHEME_SET);
    return 0;
}

static void sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk)
{
    SCHEME_SIGN(signature, message, bytes, sk, (generator){draw}.state, BY_CALLBACK, SCHEME_SET);
}
#else
void SCHEME_KEYGEN(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set);
void SCHEME_SIGN(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk,
                 const uint8_t *coins, size_t set);

int NAMED(crypto_sign_keypair)(uint8_t *pk, uint8_t *sk)
{
    uint8_t coins[SCHEME_MOST_COINS];
    draw_coins(coins, (const size_t[]){SCHEME_KEYGEN_DRAWS});
    SCHEME_KEYGEN(pk, sk, coins, SCHEME_SET);
    wipe(coins, sizeof coins);
    return 0;
}

static void sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk)
{
    uint8_t coins[SCHEME_MOST_COINS];
    draw_coins(coins, (const size_t[]){SCHEME_SIGN_DRAWS});
    SCHEME_SIGN(signature, message, bytes, sk, coins, SCHEME_SET);
    wipe(coins, sizeof coins);
}
#endif

int NAMED(crypto_sign_signature)(uint8_t *signature, crypto_length *signature_bytes,
                                 const uint8_t *message, crypto_length bytes, const uint8_t *sk)
{
    sign(signature, message, (size_t)bytes, sk);
    *signature_bytes = SCHEME_SM_BYTES;
    return 0;
}

int NAMED(crypto_sign_verify)(const uint8_t *signature, crypto_length signature_bytes,
                              const uint8_t *message, crypto_length bytes, const uint8_t *pk)
{
    if (signature_bytes != SCHEME_SM_BYTES)
        return -1;
    return -SCHEME_VERIFY(signature, SCHEME_SM_BYTES, message, (size_t)bytes, pk, SCHEME_SET);
}

int NAMED(crypto_sign)(uint8_t *signed_message, crypto_length *signed_bytes, const uint8_t *message,
                       crypto_length bytes, const uint8_t *sk)
{
    memmove(signed_message + SCHEME_SM_BYTES, message, (size_t)bytes);
    sign(signed_message, signed_message + SCHEME_SM_BYTES, (size_t)bytes, sk);
    *signed_bytes = SCHEME_SM_BYTES + bytes;
    return 0;
}

int NAMED(crypto_sign_open)(uint8_t *message, crypto_length *bytes, const uint8_t *signed_message,
                            crypto_length signed_bytes, const uint8_t *pk)
{
    *bytes = 0;
    if (signed_bytes < SCHEME_SM_BYTES)
        return -1;
    const uint8_t *rest = signed_message + SCHEME_SM_BYTES;
    const size_t rest_bytes = (size_t)(signed_bytes - SCHEME_SM_BYTES);
    if (SCHEME_VERIFY(signed_message, SCHEME_SM_BYTES, rest, rest_bytes, pk, SCHEME_SET))
        return -1;
    memmove(message, rest, rest_bytes);
    *bytes = rest_bytes;
    return 0;
}
