/* ML-DSA with flat arguments, as the driver passes them. */
#include "mldsa/kernels.h"
#include "mldsa/mldsa.h"
#include "mldsa/small.h"

enum { BOUNDED_FIELDS = 272 };

/* A sampler may leave anything beyond the values that it keeps, and no oracle can foresee that. */
size_t entry_uniform(int32_t *out, size_t wanted, const uint8_t *block)
{
    const size_t kept = mldsa_uniform(out, wanted, block);
    memset(out + kept, 0, (wanted - kept) * sizeof *out);
    return kept;
}

size_t entry_bounded(int16_t *out, const uint8_t *block, size_t eta)
{
    const size_t kept = mldsa_bounded(out, block, eta);
    memset(out + kept, 0, (BOUNDED_FIELDS - kept) * sizeof *out);
    return kept;
}

void entry_small(int16_t *out, const int16_t *secret, const int16_t *challenge)
{
    MLKEM_ALIGNED int16_t prepared[MLKEM_STRIDE], transformed[MLKEM_N];
    mldsa_prepare_challenge(prepared, challenge, out);
    memcpy(transformed, secret, sizeof transformed);
    mlkem_ntt(transformed);
    mldsa_small_product(out, transformed, prepared);
    for (size_t i = 0; i < MLKEM_N; i++)
        out[i] = (int16_t)mlkem_centre(out[i]);
}

void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set)
{
    mldsa_keygen(pk, sk, coins, &mldsa_sets[set]);
}

/* `text` is the context and then the message. */
int entry_sign_as(uint8_t *signature, const uint8_t *text, size_t context_bytes, size_t bytes,
                  size_t form, const uint8_t *sk, const uint8_t *coins, size_t set)
{
    const mldsa_message message = {text + context_bytes, bytes, text, context_bytes, form};
    return mldsa_sign(signature, &message, sk, coins, &mldsa_sets[set]);
}

int entry_verify_as(const uint8_t *signature, size_t length, const uint8_t *text,
                    size_t context_bytes, size_t bytes, size_t form, const uint8_t *pk, size_t set)
{
    const mldsa_message message = {text + context_bytes, bytes, text, context_bytes, form};
    return mldsa_verify(signature, length, &message, pk, &mldsa_sets[set]);
}

void entry_sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk,
                const uint8_t *coins, size_t set)
{
    entry_sign_as(signature, message, 0, bytes, MLDSA_PURE, sk, coins, set);
}

int entry_verify(const uint8_t *signature, size_t length, const uint8_t *message, size_t bytes,
                 const uint8_t *pk, size_t set)
{
    return entry_verify_as(signature, length, message, 0, bytes, MLDSA_PURE, pk, set);
}
