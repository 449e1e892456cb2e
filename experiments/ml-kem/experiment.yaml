format: 1
title: ML-KEM on AArch64
platform: {core: cortex-a76, target: aarch64, compiler: gcc, level: O3}
targets: [aarch64, host]
library: {headers: mlkem/mlkem.h, prefixes: mlkem_, rank_by: encaps}
thorough: [ours]
batched: true
sources: [entries.c, batch_entry.c, impl/c/mlwe/params.c]

# impl/neon/keccak/lazy.h and batch.c explain the options. Each step builds on the one before it.
variants:
  baseline:
    role: baseline
    summary: Portable C throughout, with one permutation at a time.
    kernels:
      ntt: &ring impl/c/mlkem/ring.c
      intt: *ring
      prepare: *ring
      dot: *ring
      uniform: &bytes impl/c/mlkem/bytes.c
      noise: *bytes
      encode: *bytes
      decode: *bytes
      permute: impl/c/keccak/permute.c
      batch: impl/c/keccak/batch.c
      keygen: [impl/c/mlkem/kem.c, impl/c/mlkem/pke.c, impl/c/keccak/pool.c]
    <<: &hashes
      hashing: [keccak_*]
      permutation: keccak_permute*
  neon-ring:
    <<: &step
      <<: *hashes
      targets: [aarch64]
      times: [keygen, encaps, decaps]
    summary: The transforms and the products in NEON.
    kernels: &neon-ring {ntt: &neon impl/neon/mlkem/ring.c, intt: *neon, prepare: *neon, dot: *neon}
  neon-bytes:
    <<: *step
    summary: Sampling, compression and packing in NEON.
    base: neon-ring
    kernels: &neon-bytes
      uniform: &vectors impl/neon/mlkem/bytes.c
      noise: *vectors
      encode: *vectors
      decode: *vectors
  lazy-keccak:
    <<: *step
    summary: Keccak in assembly, with its rotations put off.
    base: neon-bytes
    kernels: {permute: impl/neon/keccak/permute_lazy.S}
    tuned: {cortex-a72: &balanced {LAZY_LANES: 0x41041, BY_SHIFTER: 2}, apple-m1: {LAZY_LANES: 0}}
  ours:
    <<: *hashes
    summary: All of these, and batches in which the integer and the vector units work together.
    targets: [aarch64]
    kernels:
      <<: [*neon-ring, *neon-bytes]
      permute: impl/neon/keccak/permute_lazy.S
      batch: &batch [impl/neon/keccak/batch.c, impl/neon/keccak/hybrid.S, impl/neon/keccak/permute_x2.S]
    options: {WIDTH: 4}
    tuned:
      cortex-a53: {WIDTH: 1}
      cortex-a55: {WIDTH: 1}
      cortex-a72: {WIDTH: 1, <<: *balanced}
      apple-m1: {WIDTH: 3, LAZY_LANES: 0}
  ours-sha3:
    <<: *hashes
    summary: The same with the SHA-3 instructions.
    base: ours
    needs: sha3
    kernels: {permute: impl/neon/keccak/permute_sha3.S, batch: *batch}
    options: {WIDTH: 3, LAZY_LANES: 0}
    times: [permute, batch, keygen, encaps, decaps]
