/* Runs the operations of ML-KEM or ML-DSA, and prints the stack that each leaves behind. */
#include <stdint.h>
#include <stdio.h>

void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set);
int entry_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins, size_t set);
int entry_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, size_t set);
void entry_sign(uint8_t *signature, const uint8_t *message, size_t bytes, const uint8_t *sk,
                const uint8_t *coins, size_t set);

enum { SET = 1, STACK_BYTES = 160000 };
static uint8_t coins[96], pk[4096], sk[8192], sent[4096], ss[32], left[STACK_BYTES];

void secret_declassify(void *value, size_t bytes)
{
    (void)value, (void)bytes;
}

#define SHOW_STACK()                                                                               \
    do {                                                                                           \
        const volatile uint8_t *top = __builtin_frame_address(0);                                  \
        for (size_t i = 0; i < STACK_BYTES; i++)                                                   \
            left[i] = top[i - STACK_BYTES];                                                        \
        fwrite(left, 1, sizeof left, stdout);                                                      \
    } while (0)

int main(void)
{
    if (fread(coins, 1, sizeof coins, stdin) != sizeof coins)
        return 1;
    entry_keygen(pk, sk, coins, SET);
    SHOW_STACK();
#ifdef SIGNS
    entry_sign(sent, ss, 0, sk, coins + 64, SET);
#else
    entry_encaps(sent, ss, pk, coins + 64, SET);
    SHOW_STACK();
    entry_decaps(ss, sent, sk, SET);
#endif
    SHOW_STACK();
}
