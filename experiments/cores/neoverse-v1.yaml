# Fitted to the sources below, never to a claim. Each figure names its source. The classes that are
# not listed have the Neoverse N1's latencies, as the chains on this chip confirm, on more units.
format: 1
extends: neoverse-n1
title: Neoverse V1 (AWS Graviton3)
megahertz: 2600
ratio_error: 0.26 # the qemu backend's median on whole programs
extensions: [aes, sha2, sha3, sha512, rdm, crc, dotprod, dit]
targets:
  aarch64: {flags: -mtune=neoverse-v1, basis: measured on the chip}
  armv7: {flags: -mtune=neoverse-v1, basis: derived from the 64-bit measurements}

sources:
  chains: >-
    Instruction chains on an AWS Graviton3, from Hajime Suzuki's ocxtal/insn_bench_aarch64, commit
    5145ffc9. The rows that are checked are in experiments/calibration.
  llvm: LLVM's scheduling model, llvm/lib/Target/AArch64/AArch64SchedNeoverseV1.td.

# LLVM gives a width of 8, and a chain of nop reaches 11. Programs run as if it were 5.
pipeline: {width: 5, window: 256, source: [llvm, programs]}
branches: {taken_interval: 1, indirect: 2, returns: 4}
accesses: {forward_failure: 5}
pipes:
  alu: {count: 4, queue: 20}
  flags: {count: 3, through: {alu: [0, 1, 2]}}
  multiplier: {count: 2, through: {alu: [2, 3]}}
  three-inputs: {count: 1, through: {alu: [2]}}
  branch: {count: 2, queue: 20}
  memory: {count: 3, queue: 48}
  simd: {count: 4, queue: 18}
  simd-multiplier: {count: 2, through: {simd: [0, 2]}}
  simd-shifter: {count: 2, through: {simd: [1, 3]}}
  hashes: {count: 1, through: {simd: [0]}}

classes:
  branch: {pipes: {branch: 1}}
  alu-flags: {pipes: {flags: 1}}
  crc: {pipes: {three-inputs: 1}}
  multiply-add: {pipes: {three-inputs: 1}}
  multiply-64: {latency: 2, accumulate: 1, pipes: {multiplier: 1}}
  multiply-add-64: {latency: 2, accumulate: 1, pipes: {multiplier: 1, three-inputs: 1}}
  multiply-high: {latency: 3, pipes: {multiplier: 1}}
  divide: {pipes: {multiplier: 1, three-inputs: 5}}
  vector-across: {latency: 5, slots: 3}
  vector-store-triples: {data: {pipes: {simd: 5}}}
  vector-store-structures: {data: {pipes: {simd: 6}}}
  vector-multiply: &product {accumulate: 2, wide: {latency: 4, pipes: {simd: 1, simd-multiplier: 1}}}
  vector-multiply-add: *product
  vector-multiply-long: {accumulate: 2}
  vector-multiply-add-long: {accumulate: 2}
  vector-table: {pipes: {simd-shifter: 1}}
  vector-load: {latency: 6}
  vector-load-lane: {latency: 6}
  vector-load-pairs: {latency: 5, setup: 1}
  vector-load-triples: {latency: 6, setup: 0, pipes: {memory: 2}, data: {latency: 3}}
  vector-load-structures: {latency: 6, setup: 1, pipes: {memory: 3}, data: {latency: 1}}
  aes: &anywhere {latency: 2, pipes: {simd-multiplier: null}, source: chains}
  carryless-64: *anywhere
  sha1-schedule: &hash {pipes: {hashes: 1}}
  sha2-schedule: *hash
  sha2: *hash
  sha512: &only-first {latency: 2, pipes: {simd: 1, hashes: 1}, source: chains}
  sha3: *only-first
