# A small experiment, laid out as a user's own folder would be.
format: 1
title: Reduction modulo 3329
platform: {core: cortex-a53, target: aarch64}
targets: [armv7, aarch64, host]
sources: [caller.c]
time_limit: 3
rules: rules.smk
outputs: [sample/rows.txt]
variants:
  baseline:
    role: baseline
    kernels: {fold: fold.c, total: total.c}
    flags: -fno-tree-vectorize
  paper:
    role: paper
    kernels: {fold: fold.c}
