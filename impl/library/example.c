/* One key exchange with ML-KEM-768, on the exported library:
 *   cc example.c $(PKG_CONFIG_PATH=lib/pkgconfig pkg-config --cflags --libs armlattice) */
#include <armlattice/mlwe/mlwe.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

int main(void)
{
    const armlattice_mlwe_params *p = &armlattice_mlwe_sets[ARMLATTICE_MLWE_ML_KEM_768];
    uint8_t coins[96], pk[1184], sk[2400], ct[1088], sent[32], received[32];
    if (getentropy(coins, sizeof coins))
        return 1;
    armlattice_mlwe_keygen(pk, sk, coins, p);

    if (armlattice_mlwe_check_public(pk, sizeof pk, p))
        return 1;
    armlattice_mlwe_encaps(ct, sent, pk, coins + 64, p);

    if (armlattice_mlwe_check_secret(sk, sizeof sk, sizeof ct, p))
        return 1;
    armlattice_mlwe_decaps(received, ct, sk, p);

    int differ = memcmp(sent, received, sizeof sent) != 0;
    puts(differ ? "The secrets differ." : "Both sides have the same secret.");
    return differ;
}
