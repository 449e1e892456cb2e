"""A toy KEM that, like ML-KEM, refuses invalid keys and rejects implicitly."""

# pk is 64 bytes below 200. sk is 32 secret bytes, pk, and pk's 32-byte hash. A ciphertext has 200
# fields of 12 bits, each with a bit of the message at its top.
SOURCE = """
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifndef COMPARED
#define COMPARED(i) 1
#endif
static void hash(uint8_t out[32], const uint8_t *in, size_t bytes)
{
    memset(out, 7, 32);
    for (size_t i = 0; i < bytes; i++)
        out[i % 32] = (uint8_t)(out[i % 32] * 5 + in[i]);
}
static void encrypt(uint8_t ct[300], const uint8_t *pk, uint8_t message)
{
    for (size_t i = 0; i < 100; i++) {
        uint32_t low = pk[i % 64] + (message >> i % 8 & 1) * 2048u;
        uint32_t both = low | (uint32_t)(pk[(i + 1) % 64] + message) << 12;
        memcpy(ct + 3 * i, &both, 3);
    }
}
void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins)
{
    for (size_t i = 0; i < 64; i++)
        pk[i] = sk[32 + i] = coins[32 + i] & 127;
    memcpy(sk, coins, 32);
    hash(sk + 96, pk, 64);
}
void entry_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins)
{
    for (size_t i = 0; i < 64; i++)
        if (pk[i] >= 200)
            return;
    encrypt(ct, pk, coins[0]);
    hash(ss, coins, 1);
}
void entry_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    uint8_t again[300], message = 0, rejection[32];
    uint32_t difference = 0;
    hash(again, sk + 32, 64);
    for (size_t i = 0; i < 32; i++)
        if (again[i] != sk[96 + i])
            return;
    for (size_t i = 0; i < 8; i++)
        message |= (uint8_t)((ct[3 * i + 1] >> 3 & 1) << i);
    encrypt(again, sk + 32, message);
    for (size_t i = 0; i < 300; i++)
        difference |= COMPARED(i) ? again[i] ^ ct[i] : 0;
    volatile uint8_t wrong = (uint8_t)((0 - difference) >> 8);
    hash(ss, &message, 1);
    hash(rejection, ct, 300);
    for (size_t i = 0; i < 32; i++)
        ss[i] ^= wrong & (ss[i] ^ rejection[i] ^ sk[i]);
}
"""
OPERATIONS = """
from armlattice import kem

def digest(data):
    out = [7] * 32
    for i, byte in enumerate(data):
        out[i % 32] = (out[i % 32] * 5 + byte) % 256
    return bytes(out)

def encrypt(pk, m):
    low = [pk[i % 64] + (m >> i % 8 & 1) * 2048 for i in range(100)]
    fields = (low[i] + (pk[(i + 1) % 64] + m << 12) for i in range(100))
    return b"".join(field.to_bytes(3, "little") for field in fields)

def keygen(_, coins):
    pk = bytes(byte & 127 for byte in coins[32:])
    return pk, coins[:32] + pk + digest(pk)

def encaps(_, pk, coins):
    return encrypt(pk, coins[0]), digest(coins)

def decaps(_, sk, ct):
    message = sum((ct[3 * i + 1] >> 3 & 1) << i for i in range(8))
    if encrypt(sk[32:96], message) == ct:
        return digest([message])
    return bytes(a ^ b for a, b in zip(digest(ct), sk))

LENGTHS = {"pk": 64, "sk": 128, "ct": 300, "ss": 32}
MEMBER = kem.Member("toy", None, LENGTHS, [96], [1], ct_fields=[(200, 12)])
FAMILY = kem.Family([MEMBER], keygen, encaps, decaps, uses=["keygen"])
OPERATIONS, SCHEMES = FAMILY.operations(), FAMILY.schemes()
"""
EXPERIMENT = """
format: 1
title: A toy KEM
platform: {core: cortex-a53, target: aarch64}
targets: aarch64
thorough: []
variants:
  baseline: {role: baseline, kernels: {keygen: toy.c}}
"""


def write_experiment(parent):
    """Gives the experiment's folder."""
    folder = parent / "experiments" / "toy"
    (folder / "variants").mkdir(parents=True)
    texts = {"toy.c": SOURCE, "operations.py": OPERATIONS, "experiment.yaml": EXPERIMENT}
    for name, text in texts.items():
        (folder / name).write_text(text)
    return folder
