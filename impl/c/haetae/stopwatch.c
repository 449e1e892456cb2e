/* The slides' timer around a draw from the generator. The clock's readings are given, as seconds
 * and nanoseconds before and after each call. */
#include "random/random.h"

// [stopwatch
static int64_t cpucycles(const int64_t time[2])
{
    return (int64_t)((double)time[0] * 1e9 + (double)time[1]);
}

__attribute__((noinline)) static uint64_t mean(const int64_t (*clock)[2][2], size_t loops)
{
    random_source source = {0};
    uint8_t seed[32];
    uint64_t total = 0;
    for (size_t i = 0; i < loops; i++) {
        uint64_t before = (uint64_t)cpucycles(clock[i][0]);
        random_draw(&source, seed, sizeof seed);
        total += (uint64_t)cpucycles(clock[i][1]) - before;
    }
    return total / loops;
}
// stopwatch]

void entry_stopwatch(uint64_t *out, const int64_t *clock, size_t loops)
{
    *out = mean((const void *)clock, loops);
#ifdef __aarch64__ /* so that the driver survives the exhibit, and the figure gets out */
    __asm__ volatile("" ::: "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15");
#endif
}
