format: 1
title: HAETAE on ARMv8
platform: {core: apple-m1, target: aarch64, compiler: clang, level: O3}
targets: [aarch64, host]
library: {headers: haetae/haetae.h, prefixes: [haetae_, random_], rank_by: sign}
thorough: [ours]
batched: true
rules: rules.smk
outputs: [haetae-armv8-attempts.csv, haetae-armv8-exhibits.csv, haetae-armv8-replays.csv]

sources:
  - entries.c
  - impl/c/haetae/stopwatch.c
  - impl/c/haetae/params.c
  - impl/c/haetae/ball.c
  - impl/c/haetae/commit.c
  - impl/c/haetae/rans.c
  - impl/c/haetae/encoding.c
  - impl/c/keccak/many.c
  - impl/c/random/random.c
  - impl/c/random/chacha20.c

# In the order of the chapter's steps.
variants:
  baseline:
    role: baseline
    summary: Portable C with a software AES, arranged as the designers have it.
    kernels:
      keygen: &whole
        - impl/c/haetae/expand.c
        - impl/c/haetae/keygen.c
        - impl/c/haetae/sign.c
        - impl/c/haetae/verify.c
        - impl/c/keccak/sponge.c
      sign: *whole
      verify: *whole
      freeze: &reduce [impl/c/haetae/reduce_all.c, impl/c/haetae/reduce.c]
      centre: *reduce
      draw: impl/c/random/aes256.c
      ntt: &ntt [impl/c/haetae/ntt.c, impl/c/haetae/montgomery.c]
      dot: *ntt
      intt: *ntt
      energies: impl/c/haetae/fft.c
      uniform: impl/c/haetae/uniform.c
      trials: impl/c/haetae/gauss.c
      scale: impl/c/haetae/gauss.c
      decode: impl/c/haetae/decode.c
      permute: impl/c/keccak/permute.c
      streams: impl/c/keccak/one_by_one.c

  reductions:
    role: paper
    summary: The two reductions in scalar assembly, repaired.
    targets: &arm [aarch64]
    kernels: &assembly
      freeze: &sources [impl/c/haetae/reduce_all.c, impl/neon/haetae/reduce.S]
      centre: *sources
  paper:
    role: paper
    summary: The same, with the generator on the AES instructions.
    base: reductions
    needs: aes
    kernels: {draw: impl/neon/random/aes256.c}
  as-printed:
    role: exhibit
    caught_by: ranges
    summary: The reductions as the slides list them.
    targets: *arm
    kernels: *assembly
    options: {AS_PRINTED: 1}
  unsaved:
    role: exhibit
    caught_by: calling-convention
    summary: AES that overwrites two callee-saved registers.
    targets: *arm
    needs: aes
    kernels: {draw: careless.c}

  # The talk's conditions. Its claims are judged on these, under a compiler of its time.
  designers:
    role: baseline
    summary: The designers' C, rebuilt to cost what it costs, with KPQClean's bitsliced AES.
    targets: *arm
    kernels:
      keygen: &their_scheme
        - impl/c/haetae/expand.c
        - impl/c/haetae/designers/passes.c
        - impl/c/haetae/designers/values.c
        - impl/c/haetae/keygen.c
        - impl/c/haetae/sign.c
        - impl/c/haetae/verify.c
        - impl/c/haetae/designers/sponge.c
      sign: *their_scheme
      verify: *their_scheme
      draw: impl/c/haetae/designers/aes256.c
      ntt: &their_ntt [impl/c/haetae/designers/ntt.c, impl/c/haetae/montgomery.c]
      dot: *their_ntt
      intt: *their_ntt
      energies: impl/c/haetae/designers/fft.c
      uniform: impl/c/haetae/designers/uniform.c
      trials: &their_sampler [impl/c/haetae/designers/gauss.c, impl/c/haetae/designers/limbs.c]
      scale: *their_sampler
      permute: impl/c/keccak/permute_in_pairs.c
    options: {DESIGNERS: 1}
  reductions-in-designers:
    role: paper
    summary: The two reductions in assembly, inside the designers' C.
    base: designers
    kernels: *assembly
  paper-in-designers:
    role: paper
    summary: The same, with the generator on the AES instructions.
    base: reductions-in-designers
    needs: aes
    kernels: {draw: impl/neon/random/aes256.c}
  as-printed-in-designers:
    role: exhibit
    caught_by: ranges
    summary: The reductions as the slides list them, inside the designers' C.
    base: designers
    kernels: *assembly
    options: {AS_PRINTED: 1}

  inlined:
    summary: The baseline's arithmetic in one file, so that its reductions are inlined.
    targets: *arm
    kernels: {freeze: &one impl/c/haetae/inlined.c, centre: *one, ntt: *one, dot: *one, intt: *one}
    times: &scheme [keygen, sign, verify]
    brief: true
  neon-ntt:
    summary: The NTT, its products and the reductions in vectors.
    targets: *arm
    kernels: &vectors
      freeze: impl/neon/haetae/reduce.c
      centre: impl/neon/haetae/reduce.c
      ntt: impl/neon/haetae/ntt.c
      dot: impl/neon/haetae/ntt.c
      intt: impl/neon/haetae/ntt.c
    times: *scheme
    brief: true
  two-way:
    summary: The same with two-way Keccak in base Armv8-A, which is all that the slides planned.
    base: neon-ntt
    kernels: {streams: [impl/neon/keccak/in_twos.c, impl/neon/keccak/permute_x2.S]}
    times: [streams, keygen, sign, verify]
    brief: true
  samplers:
    summary: The same with the samplers and the key test's FFT in vectors.
    base: two-way
    kernels: &samplers
      energies: impl/neon/haetae/fft.c
      uniform: impl/neon/haetae/uniform.c
      trials: impl/neon/haetae/gauss.c
      scale: impl/neon/haetae/gauss.c
    times: *scheme
    brief: true
  decoder:
    summary: The baseline with both rANS codes read side by side.
    kernels: &decoder {decode: impl/c/haetae/decode_together.c}
    brief: true
  ours:
    summary: All of these, with three-way Keccak on the integer and vector units at once.
    targets: *arm
    kernels:
      <<: [*vectors, *samplers, *decoder]
      permute: impl/neon/keccak/permute_aarch64.S
      streams: [impl/neon/keccak/in_threes.c, impl/neon/keccak/permute_x3.S]
  ours-sha3:
    summary: The same with two-way Keccak on the SHA-3 instructions, and the generator on AES's.
    base: ours
    needs: [aes, sha3]
    kernels:
      draw: impl/neon/random/aes256.c
      permute: impl/neon/keccak/permute_sha3.S
      streams: [impl/neon/keccak/in_twos.c, impl/neon/keccak/permute_x2.S]
    times: [streams, keygen, sign, verify]
    brief: true
