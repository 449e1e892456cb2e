format: 1
title: Kyber and NewHope on the Cortex-M4
platform: {core: cortex-m4, target: cortex-m4, compiler: gcc, level: O3}
targets: [cortex-m4, host]
library: {headers: mlwe/mlwe.h, prefixes: mlwe_, rank_by: encaps}
thorough: [ours]
batched: true
sources: [entries.c, impl/c/mlwe/params.c]

# impl/m4/mlwe/field.h and impl/c/mlwe/options.h explain the options. The host builds portable C.
variants:
  plain:
    role: baseline
    summary: Portable C throughout.
    kernels:
      ntt: &c impl/c/mlwe/ring.c
      ntt-noise: *c
      intt: *c
      multiply: *c
      multiply-add: *c
      reduce: *c
      permute: [impl/c/keccak/permute.c, impl/c/keccak/sponge.c]
      keygen: &scheme
        - impl/c/mlwe/kem.c
        - impl/c/mlwe/kyber.c
        - impl/c/mlwe/newhope.c
        - impl/c/mlwe/secret.c
        - impl/c/mlwe/sample.c
        - impl/c/mlwe/pack.c
    targets: &m4 [cortex-m4]
    times: [ntt, intt, multiply, permute, encaps]
    <<: &hashes
      hashing: [keccak_*, shake*, sha3_*]
      permutation: keccak_permute*
  baseline:
    role: baseline
    summary: Packed halfwords, three-instruction Montgomery, and three layers to a pass.
    kernels: &all
      <<: &ring
        <<: &transforms
          ntt: &ntt {cortex-m4: impl/m4/mlwe/ntt.S, host: *c}
          ntt-noise: *ntt
          intt: *ntt
        multiply: &multiply {cortex-m4: impl/m4/mlwe/multiply.S, host: *c}
        multiply-add: *multiply
        reduce: {cortex-m4: impl/m4/mlwe/reduce.S, host: *c}
      permute: &keccak
        - {cortex-m4: impl/m4/keccak/permute.S, host: impl/c/keccak/permute.c}
        - {cortex-m4: impl/m4/keccak/sponge.c, host: impl/c/keccak/sponge.c}
      keygen: *scheme
    options: {STREAMED: 1}
    <<: *hashes

  # Each technique alone, on the baseline.
  short-montgomery:
    <<: &alone
      <<: *hashes
      role: paper
      targets: *m4
      times: [decaps]
      sets: [kyber-r2-512, newhope-512, newhope-compact-512]
    summary: Montgomery's reduction in two instructions.
    kernels: *ring
    options: {SHORT_MONTGOMERY: 1}
  montgomery-range:
    <<: *alone
    summary: Montgomery's reduction in place of Barrett's, to keep sums in range.
    kernels: *transforms
    options: {MONTGOMERY_RANGE: 1}
  lazy-product:
    <<: *alone
    summary: One reduction for each sum of a block's product.
    kernels: {multiply: *multiply, multiply-add: *multiply}
    options: {LAZY_PRODUCT: 1}
  small-noise:
    <<: *alone
    summary: No reduction in the first layer on noise.
    kernels: *transforms
    options: {SMALL_NOISE: 1}
  unmerged:
    <<: *alone
    role: baseline
    summary: The baseline with one layer to a pass, to show what its 3 + 3 + 1 is worth.
    kernels: *transforms
    options: {MERGED: 1}
  merged:
    <<: *alone
    summary: The merges 4 + 3 + 2, 4 + 3 + 3 and 3 + 4.
    kernels: *transforms
    options: {MERGED: 4}
  unrolled:
    <<: *alone
    summary: Up to 16 copies of each loop's body.
    kernels: *ring
    options: {UNROLL: 1}
  buffered:
    <<: *alone
    role: baseline
    summary: The baseline with no streaming for Kyber either.
    kernels: &schemes {keygen: *scheme}
    times: &both [keygen, decaps]
  streamed:
    <<: *alone
    summary: The public polynomial used, and the ciphertext compared, as they are made.
    kernels: *schemes
    times: *both
    options: {STREAMED: 2}
  late-error:
    <<: *alone
    summary: The key's error added between an inverse transform and a forward one.
    kernels: *schemes
    times: *both
    options: {STREAMED: 1, ERROR: ERROR_LATE}
  lto:
    <<: *alone
    summary: Link-time optimisation.
    kernels: {keygen: *scheme, permute: *keccak}
    options: {STREAMED: 1}
    flags: &lto [-flto, -ffat-lto-objects]

  paper:
    <<: *hashes
    role: paper
    summary: The authors' "speed" build, with every technique but the late error and unrolling.
    kernels: *all
    options: &paper
      SHORT_MONTGOMERY: 1
      MONTGOMERY_RANGE: 1
      LAZY_PRODUCT: 1
      SMALL_NOISE: 1
      MERGED: 4
      STREAMED: 2
    flags: *lto
  paper-stack:
    <<: *hashes
    role: paper
    summary: Their "stack" build, with the late error.
    base: paper
    kernels: *all
    options: {<<: *paper, ERROR: ERROR_LATE, SMALL_NOISE: 0}
    flags: *lto
  paper-unrolled:
    role: paper
    summary: Their "speed" build, unrolled.
    base: paper
    targets: *m4
    kernels: *ring
    options: {<<: *paper, UNROLL: 1}
    times: [ntt, intt]
    sets: [kyber]

  # The paper's conditions. Its claims are judged on these, which cost what the original code costs.
  before:
    <<: *hashes
    role: baseline
    summary: The baseline as pqm4 had it in 2019, with its reductions in C and its sponge.
    targets: *m4
    kernels: &original
      <<: *ring
      permute: *keccak
      keygen: &original-scheme
        - impl/c/mlwe/kem.c
        - impl/c/mlwe/kyber.c
        - impl/c/mlwe/newhope.c
        - impl/c/mlwe/secret.c
        - impl/c/mlwe/sample.c
        - impl/c/mlwe/pack.c
        - impl/c/mlwe/original/samplers.c
        - impl/c/mlwe/original/reduce.c
    options: {STREAMED: 1, ORIGINAL: ORIGINAL_BEFORE, WHOLE_BLOCKS: 1}
    sets: [keccak-f1600, kyber, newhope-512, newhope-1024]
  authors:
    <<: *hashes
    role: paper
    summary: The "speed" build with the authors' samplers, sponge and schedule of reductions.
    targets: *m4
    kernels: *original
    options: &authors {<<: *paper, ORIGINAL: ORIGINAL_AUTHORS, WHOLE_BLOCKS: 1}
    flags: *lto
    sets: [kyber, newhope-512, newhope-1024, newhope-compact-512, newhope-compact-768, newhope-compact-1024]
  authors-stack:
    <<: *hashes
    role: paper
    summary: The same for their "stack" build.
    base: authors
    kernels: *original
    options: {<<: *authors, ERROR: ERROR_LATE, SMALL_NOISE: 0}
    flags: *lto
    sets: [kyber]
  authors-unrolled:
    role: paper
    summary: The same for their unrolled build.
    base: authors
    kernels: *ring
    options: {<<: *authors, UNROLL: 1}
    sets: [kyber]

  plantard:
    summary: The paper's build with Plantard's multiplication and a cache of floating-point registers.
    base: paper
    targets: *m4
    kernels: &plantard
      ntt: &fast [impl/m4/mlwe/ntt.S, impl/m4/mlwe/plantard.S]
      ntt-noise: *fast
      intt: *fast
      reduce: impl/m4/mlwe/reduce.S
    options: {<<: *paper, PLANTARD: 1}
    times: [ntt, intt, decaps]
    sets: [kyber, ml-kem-768]
  ours:
    <<: *hashes
    summary: The same with Keccak that never rotates, the key's error first, and packing by words.
    targets: *m4
    kernels:
      <<: [*plantard, *all]
      keygen:
        - impl/c/mlwe/kem.c
        - impl/c/mlwe/kyber.c
        - impl/c/mlwe/newhope.c
        - impl/c/mlwe/secret.c
        - impl/c/mlwe/sample.c
        - impl/c/mlwe/pack.c
        - impl/m4/mlwe/words.c
    options: &ours {<<: *paper, PLANTARD: 1, LAZY: 1, ERROR: ERROR_FIRST, WORDWISE: 1}
    flags: *lto
  ours-768:
    <<: *hashes
    summary: The same, built for ML-KEM-768 alone.
    targets: *m4
    scheme: ml-kem-768
    sources:
      - impl/m4/mlwe/ml_kem_768.c
      - impl/c/mlwe/params.c
      - impl/c/mlwe/kyber.c
      - impl/c/mlwe/secret.c
      - impl/c/mlwe/sample.c
      - impl/c/mlwe/pack.c
      - impl/m4/mlwe/words.c
      - impl/m4/mlwe/plantard.S
      - impl/m4/mlwe/multiply.S
      - impl/m4/mlwe/reduce.S
      - impl/m4/keccak/permute.S
      - impl/m4/keccak/sponge.c
    options: {<<: *ours, ONLY_ML_KEM_768: 1}
    flags: *lto
