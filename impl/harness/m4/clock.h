/* Runs an STM32F4DISCOVERY at 24 MHz, where flash needs no wait state (ST's RM0090, section 7). */
#ifndef HARNESS_M4_CLOCK_H
#define HARNESS_M4_CLOCK_H

#include <stdint.h>

typedef struct {
    volatile uint32_t control, pll, configuration;
} harness_rcc;

/* Bounded, because an emulator or a board without a crystal never answers. */
static int harness_await(volatile uint32_t *status, uint32_t mask, uint32_t wanted)
{
    for (uint32_t tries = 0; tries < 200000; tries++)
        if ((*status & mask) == wanted)
            return 1;
    return 0;
}

/* The 8 MHz crystal, over M = 8, times N = 192, over P = 8. Returns whether that succeeded. */
static int harness_start_clock(harness_rcc *rcc)
{
    enum { HSE_ON = 1 << 16, HSE_READY = 1 << 17, PLL_ON = 1 << 24, PLL_READY = 1 << 25 };
    enum { M = 8, N = 192 << 6, P = (8 / 2 - 1) << 16, FROM_HSE = 1 << 22, Q = 4 << 24 };
    enum { USE_PLL = 2, IN_USE = 3 << 2 };
    rcc->control |= HSE_ON;
    if (!harness_await(&rcc->control, HSE_READY, HSE_READY))
        return 0;
    rcc->pll = (rcc->pll & 0xf0bc8000) | M | N | P | FROM_HSE | Q; /* keeps the reserved bits */
    rcc->control |= PLL_ON;
    if (!harness_await(&rcc->control, PLL_READY, PLL_READY))
        return 0;
    rcc->configuration = USE_PLL; /* with no prescaler on any bus */
    return harness_await(&rcc->configuration, IN_USE, USE_PLL << 2);
}

#endif
