/* The centred binomial sampler: unpack 2 eta bits for each coefficient, and count them. */
#include "fields.h"
#include "scabbard/kernels.h"

typedef struct {
    uint16x8_t kept, negative, eta;
} masks;

/* wt(a) - wt(b) = wt(a) + wt(~b) - eta */
static inline uint16x8_t count(uint16x8_t bits, const void *context)
{
    const masks *m = context;
    return (uint16x8_t)vcntq_u8((uint8x16_t)((bits & m->kept) ^ m->negative)) - m->eta;
}

void scabbard_sample(int16_t *s, const uint8_t *random, const scabbard_params *p)
{
    /* Of four fields, the dropped byte is the top two bits of the third and all of the fourth. */
    const masks m = {p->drops_bytes ? (uint16x8_t){63, 63, 15, 0, 63, 63, 15, 0} : vdupq_n_u16(63),
                     vdupq_n_u16((uint16_t)(((1u << p->eta) - 1) << p->eta)),
                     vdupq_n_u16((uint16_t)p->eta)};
    fields_map((uint16_t *)s, random, p->n * p->rank, 2 * p->eta, count, &m);
}
