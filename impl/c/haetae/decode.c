#include "haetae/rans.h"

int haetae_decode(haetae_coded *z, haetae_coded *h, const haetae_params *p)
{
    return haetae_rans_read(z, 256 * p->columns, &p->z, haetae_precision(p)) ||
           haetae_rans_read(h, 256 * p->rows, &p->h, haetae_precision(p));
}
