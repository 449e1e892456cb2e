format: 1
title: Lizard's matrix product on NEON
platform: {core: cortex-a53, target: armv7, compiler: gcc, level: O3}
targets: [armv7, aarch64, host]
library: {headers: lizard/lizard.h, prefixes: [lizard_, random_], rank_by: matmul}
thorough: [ours]

sources:
  - entries.c
  - impl/c/lizard/params.c
  - impl/c/lizard/keygen.c
  - impl/c/lizard/sparse.c
  - impl/c/lizard/core.c
  - impl/c/lizard/kem.c
  - impl/c/lizard/cca.c
  - impl/c/keccak/permute.c
  - impl/c/keccak/tuplehash.c
  - impl/c/sha2/sha512.c
  - impl/c/random/random.c
  - impl/c/random/aes256.c
  - impl/c/random/chacha20.c

# In the order of the chapter's steps.
variants:
  baseline-scalar:
    brief: true
    role: baseline
    summary: The i-k-j product with auto-vectorisation off.
    kernels: {matmul: impl/c/lizard/matmul_ikj.c}
    flags: [-fno-tree-vectorize, -fno-tree-slp-vectorize]
  designers:
    role: baseline
    summary: The round-1 product as the paper's GCC 4.9 left it, with no `restrict` and one row of S a pass.
    targets: [armv7, aarch64]
    kernels: {matmul: impl/c/lizard/matmul_designers.c}
  baseline-unjammed:
    brief: true
    role: baseline
    summary: The same with `restrict`.
    targets: [armv7, aarch64]
    kernels: {matmul: impl/c/lizard/matmul_unjammed.c}
  baseline-cycles:
    brief: true
    role: baseline
    summary: A transpose that follows cycles in place (a reconstruction).
    kernels: {transpose: impl/c/lizard/transpose_cycles.c}
  baseline:
    role: baseline
    summary: The auto-vectorised i-k-j product, and a two-loop transpose (a reconstruction).
    kernels:
      matmul: impl/c/lizard/matmul_ikj.c
      transpose: impl/c/lizard/transpose_loops.c

  paper-rolled:
    brief: true
    role: paper
    summary: Algorithm 2's loop as printed, not unrolled.
    base: paper
    kernels: {matmul: impl/neon/lizard/matmul_dot.c}
    options: {UNROLL: 1}
  paper:
    role: paper
    summary: Algorithms 1 to 3, repaired, and unrolled by 12 as the authors' program is.
    targets: [armv7, aarch64]
    kernels:
      matmul: impl/neon/lizard/matmul_dot.c
      transpose: impl/neon/lizard/transpose_zip.c
  paper-wide:
    role: paper
    summary: Algorithm 1 with the work that it does as printed, which is two tiles in each step.
    base: paper
    kernels: {transpose: impl/neon/lizard/transpose_zip.c}
    options: {WIDE: 1}

  tile:
    brief: true
    summary: A register tile in intrinsics, on packed blocks.
    targets: [armv7, aarch64]
    kernels:
      matmul: [impl/c/lizard/matmul_tiled.c, impl/neon/lizard/tile_intrinsics.c]
    options: {PREFETCH: 0}
  tile-scheduled:
    brief: true
    summary: The tile in assembly, with loads a step ahead and prefetch hints.
    targets: [armv7, aarch64]
    kernels:
      matmul:
        - impl/c/lizard/matmul_tiled.c
        - &tile
          armv7: impl/neon/lizard/tile_armv7.S
          aarch64: impl/neon/lizard/tile_aarch64.S
          host: impl/c/lizard/tile_portable.c
    options: {SPLIT_LOADS: 0}
  tile-split:
    brief: true
    summary: The same, with half of each load passing through integer registers.
    targets: [armv7, aarch64]
    kernels: {matmul: [impl/c/lizard/matmul_tiled.c, *tile]}
  ours:
    summary: That tile under one level of Strassen's method.
    kernels: {matmul: [impl/c/lizard/matmul_strassen.c, *tile]}
    options: {FETCH_AHEAD: 1}
    slice_step: 16

  unsigned-secret:
    role: exhibit
    caught_by: results
    summary: The round-1 product as Arm Linux compiles it, reading -1 as 255.
    targets: [armv7]
    kernels: {matmul: impl/c/lizard/matmul_unsigned.c}
