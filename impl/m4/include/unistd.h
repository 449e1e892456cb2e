/* The firmware has no C library. Others' code includes this header for size_t. */
#include <stddef.h>
