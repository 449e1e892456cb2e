/* The function from which a peer gets its coins. kem.c and sign.c each include this once.
 *
 * PEER_RANDOMBYTES is its name. With PEER_WIDE_RANDOM its count is an unsigned long long, which
 * 32-bit Arm passes in other registers than a size_t. With PEER_OWN_DRAWS a generator answers. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "../../harness/platform.h"

#ifndef PEER_RANDOMBYTES
#define PEER_RANDOMBYTES randombytes
#endif

#ifdef PEER_WIDE_RANDOM
typedef unsigned long long random_count;
#else
typedef size_t random_count;
#endif

int puts(const char *text);

static inline _Noreturn void peer_fail(const char *reason)
{
    puts(reason);
    harness_exit(1);
}

#ifdef PEER_OWN_DRAWS
#include "random/random.h"

static random_source generator;

int PEER_RANDOMBYTES(uint8_t *out, random_count bytes)
{
    random_draw(&generator, out, (size_t)bytes);
    return 0;
}
#else
static const uint8_t *next_coin;
static size_t coins_left;

static void offer_coins(const uint8_t *coins, size_t bytes)
{
    next_coin = coins, coins_left = bytes;
}

int PEER_RANDOMBYTES(uint8_t *out, random_count bytes)
{
    if (bytes > coins_left)
        peer_fail("it asks for more random bytes than the scheme draws");
    memcpy(out, next_coin, (size_t)bytes);
    next_coin += bytes, coins_left -= (size_t)bytes;
    return 0;
}
#endif
