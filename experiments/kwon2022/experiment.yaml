format: 1
title: Scabbard's multipliers on ARMv8
platform: {core: apple-m1, target: aarch64, compiler: clang, level: O3}
targets: [aarch64, host]
library: {headers: scabbard/scabbard.h, prefixes: scabbard_, rank_by: decaps}
thorough: [ours]
batched: true

sources:
  - entries.c
  - impl/c/scabbard/params.c
  - impl/c/scabbard/matrix.c
  - impl/c/scabbard/pke.c
  - impl/c/scabbard/kem.c
  - impl/c/keccak/sponge.c

# In the order of the chapter's steps.
variants:
  baseline-scalar:
    role: baseline
    summary: The baseline's multiplier with auto-vectorisation off.
    targets: &arm [aarch64]
    kernels: &multiplier
      matvec: impl/c/scabbard/toom.c
      evaluate: impl/c/scabbard/evaluate.c
      toom3: impl/c/scabbard/evaluate.c
      toom4: impl/c/scabbard/evaluate.c
      accumulate: impl/c/scabbard/schoolbook.c
      product: impl/c/scabbard/schoolbook.c
    flags: [-fno-tree-vectorize, -fno-tree-slp-vectorize]
    times: [matvec, evaluate, toom3, toom4, accumulate, product, keygen, encaps, decaps]
  baseline:
    role: baseline
    summary: Toom-3, Toom-4 and Karatsuba in portable C, in the designers' order but with rows of 32.
    kernels:
      <<: *multiplier
      unpack: impl/c/scabbard/pack.c
      pack: impl/c/scabbard/pack.c
      sample: impl/c/scabbard/sample.c
      permute: impl/c/keccak/permute.c

  direct-mapping:
    role: paper
    summary: The three evaluations in assembly.
    targets: *arm
    kernels: &direct
      evaluate: impl/neon/scabbard/direct.S
      toom3: impl/neon/scabbard/direct.S
      toom4: impl/neon/scabbard/direct.S
    times: [matvec]
  sliding-window:
    role: paper
    summary: The products of 16 by 16 coefficients in assembly.
    targets: *arm
    kernels: &window
      accumulate: &sources [impl/neon/scabbard/window_products.c, impl/neon/scabbard/window.S]
      product: *sources
    times: [matvec]
  paper:
    role: paper
    summary: Direct Mapping and Sliding Window, repaired.
    targets: *arm
    kernels: {<<: [*direct, *window]}

  # The slides' conditions. Their claims are judged on these, under a compiler of their time.
  designers:
    role: baseline
    summary: The designers' C, rebuilt with its array lengths and the shapes of its loops.
    kernels:
      matvec: [impl/c/scabbard/designers/multiply.c, impl/c/scabbard/designers/join.c]
      <<: &evaluations
        evaluate: impl/c/scabbard/designers/evaluate.c
        toom3: impl/c/scabbard/designers/evaluate.c
        toom4: impl/c/scabbard/designers/evaluate.c
      accumulate: [impl/c/scabbard/designers/accumulate.c, narrow_rows.c]
      product: impl/c/scabbard/designers/product.c
      unpack: impl/c/scabbard/designers/pack.c
      pack: impl/c/scabbard/designers/pack.c
      sample: impl/c/scabbard/designers/sample.c
      permute: impl/c/keccak/permute_in_pairs.c
  designers-lifted:
    role: baseline
    summary: The same, with each Toom evaluation in a function that takes a pointer for each point.
    base: designers
    targets: *arm
    kernels: *evaluations
    options: {LIFTED: 1}
    times: [toom3, toom4]
  paper-in-designers:
    role: paper
    summary: Direct Mapping and Sliding Window inside the designers' C, on its arrays.
    base: designers
    targets: *arm
    kernels:
      <<: *direct
      accumulate: &narrow
        - impl/neon/scabbard/window_designers.c
        - impl/neon/scabbard/window_rows.S
        - narrow_rows.c
      product: *narrow
  paper-in-turn:
    role: paper
    summary: The same, with the nine products taking one step each in turn.
    base: paper-in-designers
    kernels: {accumulate: *narrow, product: *narrow}
    options: {IN_TURN: 1}
    times: [accumulate, product]

  padded:
    summary: The baseline's C, with arrays of even length and a `restrict`.
    targets: *arm
    kernels: {accumulate: impl/c/scabbard/schoolbook.c, product: impl/c/scabbard/schoolbook.c}
    options: {PADDED: 1}
    times: [matvec, accumulate, product]
  ntt:
    summary: An NTT modulo a larger prime, in 32-bit lanes.
    targets: *arm
    kernels: {matvec: impl/neon/scabbard/ntt.c}
    times: [matvec, ring]
  toeplitz:
    summary: Toeplitz products, NEON packing and sampling, and the baseline's hash.
    targets: *arm
    kernels: &arithmetic
      matvec: [impl/neon/scabbard/toeplitz.c, impl/neon/scabbard/toeplitz64.S]
      unpack: impl/neon/scabbard/pack.c
      pack: impl/neon/scabbard/pack.c
      sample: impl/neon/scabbard/sample.c
    times: [matvec, keygen, encaps, decaps]
  ours:
    summary: The same, with Keccak in integer assembly, which Espada's products run beside.
    targets: *arm
    kernels:
      <<: *arithmetic
      matvec:
        - impl/neon/scabbard/toeplitz.c
        - impl/neon/scabbard/toeplitz64.S
        - impl/neon/scabbard/overlapped.c
      permute: impl/neon/keccak/permute_aarch64.S
  ours-sha3:
    summary: Toeplitz products, with Keccak on the SHA-3 instructions.
    base: toeplitz
    needs: sha3
    kernels: {permute: impl/neon/keccak/permute_sha3.S}
    times: [permute, keygen, encaps, decaps]
