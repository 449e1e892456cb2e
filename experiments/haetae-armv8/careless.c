/* The generator's AES, leaving its key in v8 and v9 as assembly that forgot to save them would. */
#define aes256_stream careful_stream
#include "../../impl/neon/random/aes256.c"
#undef aes256_stream

void aes256_stream(uint8_t *out, size_t bytes, const uint8_t key[32], uint8_t counter[16])
{
    careful_stream(out, bytes, key, counter);
    __asm__ volatile("ld1 {v8.16b, v9.16b}, [%0]" : : "r"(key) : "memory");
}
