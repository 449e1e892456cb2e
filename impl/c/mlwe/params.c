#include "mlwe/kernels.h"
#include "mlwe/mlwe.h"

#define CENTRED(x, q) (int16_t)(((x) + q / 2) % q - q / 2)
#define RING(n, degree, q, width, minus_inverse)                                                   \
    {n,                                                                                            \
     n / degree,                                                                                   \
     degree,                                                                                       \
     q,                                                                                            \
     width,                                                                                        \
     65536 / q * q,                                                                                \
     minus_inverse,                                                                                \
     CENTRED(65536, q),                                                                            \
     CENTRED(INT64_C(1) << 32, q),                                                                 \
     (INT64_C(1) << 40) / q + 1}

const mlwe_ring mlwe_rings[MLWE_RINGS] = {
    RING(256, 2, 3329, 12, 3327), RING(512, 1, 12289, 14, 12287), RING(1024, 1, 12289, 14, 12287),
    RING(512, 4, 3329, 12, 3327), RING(768, 6, 3457, 12, 52607),  RING(1024, 8, 3329, 12, 3327),
};

#define SET(ring, rank, u_width, v_width, eta, standard)                                           \
    {ring, rank, u_width, v_width, eta, standard, MLWE_AS_NTT}

const mlwe_params mlwe_sets[MLWE_SETS] = {
    SET(KYBER, 2, 10, 3, 2, 0),        SET(KYBER, 3, 10, 4, 2, 0),
    SET(KYBER, 4, 11, 5, 2, 0),        SET(NEWHOPE_512, 1, 14, 3, 8, 0),
    SET(NEWHOPE_1024, 1, 14, 3, 8, 0), SET(COMPACT_512, 1, 12, 3, 2, 0),
    SET(COMPACT_768, 1, 12, 4, 2, 0),  SET(COMPACT_1024, 1, 12, 4, 2, 0),
    SET(KYBER, 2, 10, 4, 3, 1),        SET(KYBER, 3, 10, 4, 2, 1),
    SET(KYBER, 4, 11, 5, 2, 1),
};

static size_t packed(const mlwe_params *p, size_t width)
{
    return mlwe_rings[p->ring].n / 8 * p->rank * width;
}

size_t mlwe_secret_bytes(const mlwe_params *p)
{
    if (p->form == MLWE_AS_PLAIN)
        return packed(p, p->eta == 8 ? 5 : 3);
    return p->form == MLWE_AS_NTT ? packed(p, mlwe_rings[p->ring].width) : 32;
}

size_t mlwe_pk_bytes(const mlwe_params *p)
{
    return packed(p, mlwe_rings[p->ring].width) + 32;
}

size_t mlwe_sk_bytes(const mlwe_params *p)
{
    return p->form == MLWE_AS_COINS ? 64 : mlwe_secret_bytes(p) + mlwe_pk_bytes(p) + 64;
}

size_t mlwe_ct_bytes(const mlwe_params *p)
{
    return packed(p, p->u_width) + mlwe_rings[p->ring].n / 8 * p->v_width + 32 * (p->ring != KYBER);
}
