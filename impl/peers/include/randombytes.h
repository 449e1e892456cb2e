/* For code that expects its project to supply this header. glue/randombytes.h has the function. */
#ifndef PEERS_RANDOMBYTES_H
#define PEERS_RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

int randombytes(uint8_t *out, size_t bytes);

#endif
