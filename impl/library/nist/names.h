/* What the interfaces of a KEM and of a signature scheme have in common. */
#ifndef ARMLATTICE_NIST_NAMES_H
#define ARMLATTICE_NIST_NAMES_H

#include <stddef.h>
#include <stdint.h>

#include "scheme.h"

#ifdef PQCLEAN_NAMESPACE
#define JOINED(prefix, name)   prefix##_##name
#define PREFIXED(prefix, name) JOINED(prefix, name)
#define NAMED(name)            PREFIXED(PQCLEAN_NAMESPACE, name)

/* A macro's name cannot be made from parts, but a constant's can. */
enum {
    NAMED(CRYPTO_PUBLICKEYBYTES) = SCHEME_PK_BYTES,
    NAMED(CRYPTO_SECRETKEYBYTES) = SCHEME_SK_BYTES,
};
__attribute__((unused)) static const char NAMED(CRYPTO_ALGNAME)[] = SCHEME_TITLE;
#else
#define NAMED(name)           name
#define CRYPTO_PUBLICKEYBYTES SCHEME_PK_BYTES
#define CRYPTO_SECRETKEYBYTES SCHEME_SK_BYTES
#define CRYPTO_ALGNAME        SCHEME_TITLE
#endif

#endif
