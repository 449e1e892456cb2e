/* The firmware has no C library. Others' code includes this header for the integer types. */
#include <stdint.h>
