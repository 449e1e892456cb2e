/* FIPS 202 under the names that PQClean's and pqm4's code calls, on this project's sponge. It
 * serves a folder that has no fips202.h in or around it. */
#ifndef PEERS_FIPS202_H
#define PEERS_FIPS202_H

#include "keccak/sponge.h"

/* Some code tests these in the preprocessor, which cannot see an enumeration. */
#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_512_RATE 72

#define PEERS_SPONGE(name, rate)                                                                   \
    typedef keccak_sponge name##incctx;                                                            \
    static inline void name##_inc_init(keccak_sponge *state)                                       \
    {                                                                                              \
        keccak_start(state, rate);                                                                 \
    }                                                                                              \
    static inline void name##_inc_absorb(keccak_sponge *state, const uint8_t *in, size_t bytes)    \
    {                                                                                              \
        keccak_absorb(state, in, bytes);                                                           \
    }                                                                                              \
    static inline void name##_inc_ctx_clone(keccak_sponge *copy, const keccak_sponge *state)       \
    {                                                                                              \
        *copy = *state;                                                                            \
    }                                                                                              \
    static inline void name##_inc_ctx_release(keccak_sponge *state)                                \
    {                                                                                              \
        (void)state;                                                                               \
    }

#define PEERS_SHAKE(name, rate)                                                                    \
    PEERS_SPONGE(name, rate)                                                                       \
    typedef keccak_sponge name##ctx;                                                               \
    static inline void name##_inc_finalize(keccak_sponge *state)                                   \
    {                                                                                              \
        keccak_finish(state, SHAKE_SUFFIX);                                                        \
    }                                                                                              \
    static inline void name##_inc_squeeze(uint8_t *out, size_t bytes, keccak_sponge *state)        \
    {                                                                                              \
        keccak_squeeze(state, out, bytes);                                                         \
    }                                                                                              \
    static inline void name##_absorb(keccak_sponge *state, const uint8_t *in, size_t bytes)        \
    {                                                                                              \
        keccak_start(state, rate);                                                                 \
        keccak_absorb(state, in, bytes);                                                           \
        keccak_finish(state, SHAKE_SUFFIX);                                                        \
    }                                                                                              \
    static inline void name##_squeezeblocks(uint8_t *out, size_t blocks, keccak_sponge *state)     \
    {                                                                                              \
        keccak_squeeze(state, out, (rate) * blocks);                                               \
    }                                                                                              \
    static inline void name##_ctx_clone(keccak_sponge *copy, const keccak_sponge *state)           \
    {                                                                                              \
        *copy = *state;                                                                            \
    }                                                                                              \
    static inline void name##_ctx_release(keccak_sponge *state)                                    \
    {                                                                                              \
        (void)state;                                                                               \
    }

#define PEERS_SHA3(name, rate, bytes)                                                              \
    PEERS_SPONGE(name, rate)                                                                       \
    static inline void name##_inc_finalize(uint8_t *out, keccak_sponge *state)                     \
    {                                                                                              \
        keccak_finish(state, SHA3_SUFFIX);                                                         \
        keccak_squeeze(state, out, bytes);                                                         \
    }

PEERS_SHAKE(shake128, SHAKE128_RATE)
PEERS_SHAKE(shake256, SHAKE256_RATE)
PEERS_SHA3(sha3_256, SHA3_256_RATE, 32)
PEERS_SHA3(sha3_512, SHA3_512_RATE, 64)

#endif
