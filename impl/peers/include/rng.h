/* The name under which NIST's submissions know randombytes.h. */
#include "randombytes.h"
