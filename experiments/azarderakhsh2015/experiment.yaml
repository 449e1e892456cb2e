format: 1
title: Ring-LWE encryption on NEON
platform: {core: cortex-a9, target: armv7, compiler: gcc, level: O3}
targets: [armv7, aarch64, host]
library: {headers: ringlwe/ringlwe.h, prefixes: [rlwe_, lea_, load_, store_], rank_by: encrypt}
thorough: [ours]
rules: rules.smk
outputs: [azarderakhsh2015-failures.csv]

sources:
  - entries.c
  - impl/c/ringlwe/scheme.c
  - impl/c/ringlwe/stream.c
  - impl/c/ringlwe/tables.c
  - impl/c/lea/expand.c

# In the order of the chapter's steps.
variants:
  baseline-scalar:
    brief: true
    role: baseline
    summary: The baseline's transform with auto-vectorisation off.
    targets: &arm [armv7, aarch64]
    kernels: &transform {ntt: impl/c/ringlwe/ntt.c, intt: impl/c/ringlwe/ntt.c}
    flags: [-fno-tree-vectorize, -fno-tree-slp-vectorize]
  baseline:
    role: baseline
    summary: Algorithm 1 made negacyclic, and everything else in portable C.
    kernels:
      <<: *transform
      pointwise: impl/c/ringlwe/pointwise.c
      lea: impl/c/lea/stream.c
      sample: impl/c/ringlwe/sample.c
      scan: impl/c/ringlwe/scan.c

  stored-twiddles:
    brief: true
    role: paper
    summary: The same, with the twiddles in a table.
    targets: *arm
    kernels: *transform
    options: {STORED: 1}
  four-lanes:
    brief: true
    role: paper
    summary: Algorithm 2, with Barrett's reduction and canonical values.
    targets: *arm
    kernels: &four
      ntt: impl/neon/ringlwe/ntt_sams2.c
      intt: impl/neon/ringlwe/ntt_sams2.c
      pointwise: impl/neon/ringlwe/ntt_sams2.c
    options: {SAMS2: 0, LAZY: 0}
  sams2:
    brief: true
    role: paper
    summary: Algorithm 2, with SAMS2 and canonical values.
    targets: *arm
    kernels: *four
    options: {LAZY: 0}
  lazy:
    brief: true
    role: paper
    summary: Algorithms 2 and 3, with incomplete reduction.
    targets: *arm
    kernels: *four
  paper:
    role: paper
    summary: The same, with four blocks of LEA at once.
    targets: *arm
    kernels: {<<: *four, lea: impl/neon/lea/stream.c}

  eight-lanes:
    brief: true
    summary: Barrett's multiplication on 16-bit lanes with merged layers, in intrinsics.
    targets: *arm
    kernels: {ntt: impl/neon/ringlwe/ntt_barrett.c, intt: impl/neon/ringlwe/ntt_barrett.c}
  ours:
    summary: The same in assembly for Armv7, with eight blocks of LEA and both samplers tuned.
    targets: *arm
    kernels:
      ntt: &eight {armv7: impl/neon/ringlwe/ntt_armv7.S, aarch64: impl/neon/ringlwe/ntt_barrett.c}
      intt: *eight
      pointwise: impl/neon/ringlwe/pointwise.c
      lea: {armv7: impl/neon/lea/stream_armv7.S, aarch64: impl/neon/lea/stream.c}
      sample: impl/c/ringlwe/sample_signed.c
      scan: {armv7: impl/neon/ringlwe/scan_armv7.S, aarch64: impl/neon/ringlwe/scan.c}
    options: {GROUPS: 2}

  cyclic:
    role: exhibit
    caught_by: results
    summary: Algorithm 1 as printed, which multiplies modulo x^n - 1.
    targets: [armv7]
    kernels: *transform
    options: {CYCLIC: 1}
