/* HAETAE's functions with flat arguments, as the driver passes them. */
#include <string.h>

#include "haetae/parts.h"

static random_source source_of(const uint8_t state[48], size_t kind)
{
    random_source source = {.kind = (uint8_t)kind};
    memcpy(&source, state, 48);
    return source;
}

unsigned entry_keygen(uint8_t *pk, uint8_t *sk, uint8_t state[48], size_t kind, size_t set)
{
    random_source source = source_of(state, kind);
    unsigned tried = haetae_keygen(pk, sk, &source, &haetae_sets[set]);
    memcpy(state, &source, 48);
    return tried;
}

unsigned entry_sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk,
                    uint8_t state[48], size_t kind, size_t set)
{
    random_source source = source_of(state, kind);
    unsigned rounds = haetae_sign(signature, message, bytes, sk, &source, &haetae_sets[set]);
    memcpy(state, &source, 48);
    return rounds;
}

int entry_verify(const uint8_t *signature, size_t signature_bytes, const uint8_t *message,
                 size_t bytes, const uint8_t *pk, size_t set)
{
    return haetae_verify(signature, signature_bytes, message, bytes, pk, &haetae_sets[set]);
}

void entry_draw(uint8_t *out, size_t bytes, uint8_t state[48])
{
    random_source source = source_of(state, RANDOM_AES_CTR_DRBG);
    random_draw(&source, out, bytes);
    memcpy(state, &source, 48);
}

/* Each sponge is 25 lanes and two lengths. */
void entry_streams(uint64_t *sponges, size_t count)
{
    _Static_assert(sizeof(keccak_sponge) == 27 * 8, "every target is of 64 bits");
    keccak_permute_many((keccak_sponge *)sponges, count);
}

size_t entry_uniform(int32_t *out, size_t wanted, const uint8_t *words, size_t count)
{
    size_t have = haetae_uniform(out, wanted, words, count);
    memset(out + have, 0, (wanted - have) * sizeof *out);
    return have;
}

void entry_trials(uint64_t *magnitudes, uint8_t *successes, uint64_t sum[2], const uint8_t *records,
                  size_t count, size_t set)
{
    sum[0] = sum[1] = 0;
    haetae_trials(magnitudes, successes, (haetae_wide *)sum, records, count, &haetae_sets[set]);
}

void entry_scale(int32_t *out, const uint64_t *magnitudes, const uint8_t *signs,
                 const uint64_t *low, const uint64_t *high)
{
    haetae_scale(out, magnitudes, signs, &(haetae_wide){*low, *high});
}

int entry_decode(uint16_t *symbols, const uint8_t *tail, size_t set)
{
    const haetae_params *p = &haetae_sets[set];
    int invalid = haetae_read_tail(symbols, tail, p);
    if (invalid)
        memset(symbols, 0, 512 * (p->rows + p->columns));
    return invalid;
}

/* Counts the wrong residues of 2^24 inputs in a row. */
unsigned entry_sweep(size_t block)
{
    HAETAE_ALIGNED int32_t frozen[4096], centred[4096];
    const int64_t q = HAETAE_Q, first = INT32_MIN + ((int64_t)block << 24);
    int64_t r = (first % (2 * q) + 2 * q) % (2 * q);
    unsigned wrong = 0;
    for (int64_t a = first; a < first + (1 << 24); a += 4096) {
        for (int32_t i = 0; i < 4096; i++)
            frozen[i] = centred[i] = (int32_t)a + i;
        haetae_freeze_all(frozen, 4096);
        haetae_centre_all(centred, 4096);
        for (size_t i = 0; i < 4096; i++, r = r + 1 < 2 * q ? r + 1 : 0)
            wrong += frozen[i] != r - (r >= q) * q || centred[i] != r - (r >= q) * 2 * q;
    }
    return wrong;
}
