# Fitted to the sources below, never to a claim. Each figure names its source. Apple publishes no
# pipeline description, so this is an approximation from others' measurements.
format: 1
title: Apple M1, performance core (approximate)
megahertz: 3200
ratio_error: 0.18 # the qemu backend's median on whole programs
extensions: [aes, sha2, sha3, sha512, rdm, crc, dotprod, dit]
targets:
  # GCC 12 does not know this core, so neither compiler is tuned for it.
  aarch64: {basis: measured on the chip}

sources:
  chains: >-
    Instruction chains on an Apple M1, from Hajime Suzuki's ocxtal/insn_bench_aarch64, commit
    5145ffc9. The rows that are checked are in experiments/calibration.
  firestorm: Dougall Johnson's overview of the core, in dougallj/applecpu, commit 0e6bc3f6.
  forwarding: >-
    Loads from several stores on an Apple M1, in Jiajie Chen's jiegec/blog-source, commit b9b1a2d5,
    apple-m1.md: 7.5 cycles from one store, 1 to 4 more from several, and 28 or more across a line.
  memory: >-
    Memory latency and bandwidth on an M1 Pro, which has the same core, in ThomasKaiser/sbc-bench,
    commit 53f7951, results/443N.txt.
  programs: >-
    Fitted to published timings of whole programs on this core: the kernels that
    data/whole-programs marks as fitted.
  assumed: No measurement was found.

pipeline: {width: 8, window: 623, source: firestorm}
pipes: # The depths of the queues are fitted to programs.
  alu: {count: 6, queue: 48}
  flags: {count: 3}
  multiplier: {count: 2}
  three-inputs: {count: 1}
  branch: {count: 2}
  memory: {count: 4, queue: 48}
  load: {count: 3}
  store: {count: 2}
  simd: {count: 4, queue: 72}
  hasher: {count: 1}
  interleaver: {count: 2} # stands for whatever holds ld2 to one a cycle
  simd-divider: {count: 1, through: {simd: [3]}}
branches:
  mispredict: 12 # a random branch costs 7 cycles, and a predicted one 0.75
  taken_interval: 1
  history_bits: 16 # assumed, as is the table's size
  counter_bits: 16
  source: [chains, assumed]

accesses:
  line_bytes: 64
  load_boundary: 64
  store_boundary: 64
  replacement: lru
  misses: 32 # assumed
  forward_latency: 1
  forward_failure: 1
  # These two were measured on integers. That vectors fare the same is assumed.
  forward_several: 2
  forward_split: 18
  source: [chains, forwarding, assumed]
l1: {kib: 128, ways: 8, source: [memory, assumed]}
l2: {kib: 12288, ways: 12, latency: 14, interval: 2, source: [memory, assumed]}
# 100 ns, and 54 GB/s of traffic in a copy.
memory: {latency: 320, interval: 4, source: memory}
prefetcher: {streams: 16, distance: 16, stride: 32, source: assumed}

classes:
  nop: {source: chains}
  move: {latency: 0, source: [chains, firestorm]} # done by renaming
  alu: &alu {pipes: {alu: 1}, source: chains}
  alu-flags: {pipes: {alu: 1, flags: 1}, source: chains}
  alu-shifted: {latency: 2, pipes: {alu: 2}, source: chains}
  shift: *alu
  shift-register: *alu
  bit-insert: {pipes: {alu: 1, three-inputs: 1}, source: chains}
  multiply: &multiply {latency: 3, pipes: {alu: 1, multiplier: 1}, source: chains}
  multiply-add: &addend
    {latency: 3, accumulate: 1, pipes: {alu: 1, multiplier: 1, three-inputs: 1}, source: [chains, firestorm]}
  multiply-64: *multiply
  multiply-add-64: *addend
  multiply-high: *multiply
  # Measured with a divisor of 0, the quickest case. Real divisions take longer.
  divide: {latency: 7, pipes: {alu: 1, multiplier: 4}, source: chains}
  load: &load
    latency: 4
    as_address: 3
    further: 1
    bytes_per_cycle: 16
    pipes: &loads {memory: 1, load: 1}
    source: [chains, firestorm]
  load-narrow: *load
  store: {bytes_per_cycle: 16, merge: 1, pipes: {memory: 1, store: 1}, source: chains}
  load-atomic: {latency: 21, pipes: {memory: 1, store: 21}, source: chains}
  writeback: {pipes: {alu: 1}, source: firestorm}
  prefetch: {pipes: *loads, source: assumed}
  zero-line: {pipes: {memory: 1, store: 1}, source: assumed}
  crc: {latency: 3, pipes: {alu: 1, three-inputs: 1}, source: chains}
  system: {pipes: {alu: 1}, source: assumed}
  fence: {pipes: {memory: 1, store: 4}, source: assumed}
  barrier: {latency: 12, source: assumed} # it fetches anew, as after a mispredicted branch
  branch: {pipes: {alu: 1, branch: 1}, source: chains}

  vector-zero: {latency: 0, source: [chains, firestorm]} # done by renaming
  vector-move: {latency: 2, source: [chains, firestorm]}
  vector-logic: &two {latency: 2, pipes: {simd: 1}, source: chains}
  vector-add: *two
  vector-add-long: *two
  vector-add-saturate: &three {latency: 3, pipes: {simd: 1}, source: chains}
  vector-across: *three
  vector-accumulate: *three
  vector-shift: *two
  vector-shift-insert: *two
  vector-shift-round: *three
  vector-shift-saturate: *two
  vector-narrow: *two
  vector-narrow-shift: *three
  vector-narrow-saturate: *three
  vector-permute: *two
  vector-table: {<<: *two, bytes_per_cycle: 32, further: 1}
  vector-dot: *three
  vector-multiply: *three
  vector-multiply-add: *three
  vector-multiply-long: *three
  vector-multiply-add-long: *three
  vector-load: &vectors {latency: 5, bytes_per_cycle: 16, pipes: *loads, source: chains}
  vector-load-lane: &spread {<<: *vectors, slots: 1, data: {latency: 2, slots: 1, pipes: {simd: 1}}}
  vector-load-pairs: {<<: *spread, data: {latency: 2, slots: 1, pipes: {simd: 1, interleaver: 1}}}
  vector-load-triples: *spread
  vector-load-structures: {<<: *spread, data: {latency: 4, slots: 1, pipes: {simd: 2}}}
  vector-store: &store {bytes_per_cycle: 16, pipes: {memory: 1, store: 1}, source: chains}
  vector-store-lane: &gathered {<<: *store, data: {latency: 2, slots: 1, pipes: {simd: 1}}}
  vector-store-pairs: *gathered
  vector-store-triples: *gathered
  vector-store-structures: {<<: *gathered, data: {latency: 4, slots: 1, pipes: {simd: 2}}}
  # The round trip takes 12. This split also fits the figures for vector loads.
  to-vector: {latency: 6, pipes: {memory: 1, load: 1, simd: 1}, source: [chains, assumed]}
  from-vector: {latency: 6, pipes: {simd: 2}, source: [chains, firestorm]}
  float-add: *three
  float-multiply: &four {latency: 4, pipes: {simd: 1}, source: chains}
  float-multiply-add: *four
  float-divide: {latency: 10, pipes: {simd: 1, simd-divider: 1}, source: assumed}
  carryless: *three
  aes: {<<: *three, slots: 2, source: [chains, programs]} # what fuses with it still takes a slot
  aes-mix: *two
  sha1: {latency: 5, pipes: {simd: 1, hasher: 4}, source: chains}
  sha1-schedule: &schedule {latency: 2, pipes: {simd: 1, simd-divider: 1}, source: chains}
  sha2: {latency: 5, pipes: {simd: 1, simd-divider: 2}, source: chains}
  sha2-schedule: *schedule
  sha512: {latency: 3, pipes: {simd: 1, simd-divider: 2}, source: chains}
  sha512-schedule: *schedule
  sha3: *two

fusions:
  aes: {first: aes, second: aes-mix, source: firestorm}
  aes-and-key: {first: aes, second: vector-logic, source: programs}
  product-and-sum: {first: carryless-64, second: vector-logic, source: firestorm}
  compare-and-branch: {first: alu-flags, second: branch, source: firestorm}
