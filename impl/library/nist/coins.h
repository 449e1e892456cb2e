/* The test program or the application supplies randombytes. Its own header is used if there is
 * one, since projects differ in the function's name and in the type of its count. */
#if __has_include("rng.h")
#include "rng.h"
#elif __has_include("randombytes.h")
#include "randombytes.h"
#else
int randombytes(uint8_t *out, size_t bytes);
#endif

/* NIST's generator gives other bytes if requests are split or joined, so `draws` lists each, and
 * then 0. */
static inline void draw_coins(uint8_t *coins, const size_t *draws)
{
    for (; *draws; coins += *draws++)
        randombytes(coins, *draws);
}

static inline void wipe(volatile uint8_t *secret, size_t bytes)
{
    while (bytes--)
        *secret++ = 0;
}
