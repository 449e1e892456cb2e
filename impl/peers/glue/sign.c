/* The operations of armlattice/signature.py, on someone else's signature scheme.
 *
 * PEER_KEYGEN, PEER_SIGN and PEER_VERIFY name its three functions. PEER_KEYGEN_COINS and
 * PEER_SIGN_COINS are the numbers of random bytes that the first two draw. Further options:
 *   PEER_ATTACHED      the functions take a signed message, as crypto_sign and crypto_sign_open do;
 *                      its value is the length of a signature
 *   PEER_CONTEXT       they take a context, which is left empty
 *   PEER_WIDE_LENGTHS  lengths are unsigned long long, and not size_t */
#include "randombytes.h"

#ifdef PEER_WIDE_LENGTHS
typedef unsigned long long length;
#else
typedef size_t length;
#endif

#ifdef PEER_CONTEXT
#define CONTEXT    const uint8_t *context, size_t context_bytes,
#define NO_CONTEXT NULL, 0,
#else
#define CONTEXT
#define NO_CONTEXT
#endif

int PEER_KEYGEN(uint8_t *pk, uint8_t *sk);
int PEER_SIGN(uint8_t *out, length *out_bytes, const uint8_t *message, length bytes,
              CONTEXT const uint8_t *sk);

#ifdef PEER_ATTACHED
int PEER_VERIFY(uint8_t *message, length *bytes, const uint8_t *signed_message, length signed_bytes,
                CONTEXT const uint8_t *pk);

/* NIST's longest message has 3,300 bytes, and ACVP's 8,192. One more lets a signature be too long.
 */
enum { MOST_SIGNED_BYTES = PEER_ATTACHED + 8192 + 1 };

static void require_room(size_t bytes)
{
    if (bytes > MOST_SIGNED_BYTES)
        peer_fail("the message is too long for impl/peers/glue/sign.c");
}

static void sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk)
{
    uint8_t signed_message[MOST_SIGNED_BYTES];
    length written;
    require_room(PEER_ATTACHED + bytes);
    PEER_SIGN(signed_message, &written, message, bytes, NO_CONTEXT sk);
    memcpy(signature, signed_message, PEER_ATTACHED);
}

int entry_verify(const uint8_t *signature, size_t signature_bytes, const uint8_t *message,
                 size_t bytes, const uint8_t *pk)
{
    uint8_t signed_message[MOST_SIGNED_BYTES];
    length opened;
    if (signature_bytes != PEER_ATTACHED) /* A signed message does not say where its parts meet. */
        return 1;
    require_room(signature_bytes + bytes);
    memcpy(signed_message, signature, signature_bytes);
    memcpy(signed_message + signature_bytes, message, bytes);
    return PEER_VERIFY(signed_message, &opened, signed_message, signature_bytes + bytes,
                       NO_CONTEXT pk) != 0;
}
#else
int PEER_VERIFY(const uint8_t *signature, length signature_bytes, const uint8_t *message,
                length bytes, CONTEXT const uint8_t *pk);

static void sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk)
{
    length written;
    PEER_SIGN(signature, &written, message, bytes, NO_CONTEXT sk);
}

int entry_verify(const uint8_t *signature, size_t signature_bytes, const uint8_t *message,
                 size_t bytes, const uint8_t *pk)
{
    return PEER_VERIFY(signature, signature_bytes, message, bytes, NO_CONTEXT pk) != 0;
}
#endif

#ifdef PEER_OWN_DRAWS
enum { STATE_BYTES = 48 };

static void resume(const uint8_t *state, size_t kind)
{
    memcpy(&generator, state, STATE_BYTES);
    generator.kind = (uint8_t)kind;
}

void entry_keygen(uint8_t *pk, uint8_t *sk, uint8_t *state, size_t kind)
{
    resume(state, kind);
    PEER_KEYGEN(pk, sk);
    memcpy(state, &generator, STATE_BYTES);
}

void entry_sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk,
                uint8_t *state, size_t kind)
{
    resume(state, kind);
    sign(signature, message, bytes, sk);
    memcpy(state, &generator, STATE_BYTES);
}
#else
void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins)
{
    offer_coins(coins, PEER_KEYGEN_COINS);
    PEER_KEYGEN(pk, sk);
}

void entry_sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk,
                const uint8_t *coins)
{
    offer_coins(coins, PEER_SIGN_COINS);
    sign(signature, message, bytes, sk);
}
#endif
