#include "scabbard/scabbard.h"

const scabbard_params scabbard_sets[SCABBARD_SETS] = {
    [FLORETE] = {768, 1, 10, 9, 4, 1, 1, 0},    [ESPADA] = {64, 12, 15, 13, 7, 4, 3, 1},
    [SABLE] = {256, 3, 11, 9, 5, 1, 1, 0},      [ESPADA_CBD24] = {64, 12, 15, 13, 7, 4, 3, 0},
    [LIGHTSABLE] = {256, 2, 11, 9, 3, 1, 1, 0}, [FIRESABLE] = {256, 4, 11, 10, 3, 1, 1, 0},
};

size_t scabbard_pk_bytes(const scabbard_params *p)
{
    return p->n / 8 * p->rank * p->p_bits + 32;
}

size_t scabbard_sk_bytes(const scabbard_params *p)
{
    return p->n / 8 * p->rank * (p->eta + 1) + scabbard_pk_bytes(p) + 64;
}

size_t scabbard_ct_bytes(const scabbard_params *p)
{
    return p->n / 8 * (p->rank * p->p_bits + p->t_bits);
}
