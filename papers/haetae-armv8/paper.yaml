format: 1
title: "Implementing HAETAE v1.0 on ARMv8"
authors: [] # the slides name none
venue: Slides of a talk, in Korean
year: 2024 # inferred from the dates that they mention
link: https://youtu.be/oMxPzOmG9BA
platform: Apple M1, -O3, 10,000 calls with one key and one message

claims:
  # Total milliseconds. The slides' cycles are these times 320.
  # Verification draws nothing, so there `paper` is the same code as `reductions`.
  main-keygen:
    {source: "Main table", operation: keygen, parameters: haetae-v1-120, variant: paper,
     published: {baseline: 2705, variant: 2702, unit: ms}}
  main-sign:
    {source: "Main table", operation: sign, parameters: haetae-v1-120, variant: paper,
     published: {baseline: 13546, variant: 9030, unit: ms}}
  main-verify:
    {source: "Main table", operation: verify, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 413, variant: 339, unit: ms}}
  again-keygen:
    {source: "Second run", operation: keygen, parameters: haetae-v1-120, variant: paper,
     published: {baseline: 2898, variant: 3015, unit: ms}}
  again-sign:
    {source: "Second run", operation: sign, parameters: haetae-v1-120, variant: paper,
     published: {baseline: 12400, variant: 9991, unit: ms}}
  again-verify:
    {source: "Second run", operation: verify, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 411, variant: 349, unit: ms}}
  # With the system's randomness the AES instructions play no part.
  system-keygen:
    {source: "System generator", operation: keygen, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 2927, variant: 2968, unit: ms}}
  system-sign:
    {source: "System generator", operation: sign, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 8826, variant: 6083, unit: ms}}
  system-verify:
    {source: "System generator", operation: verify, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 411, variant: 345, unit: ms}}
  v1-keygen:
    {source: "Per call, v1.0", operation: keygen, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 287168, variant: 297000, unit: ns}}
  v1-sign:
    {source: "Per call, v1.0", operation: sign, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 850656, variant: 845293, unit: ns}}
  v1-verify:
    {source: "Per call, v1.0", operation: verify, parameters: haetae-v1-120, variant: reductions,
     published: {baseline: 46427, variant: 39410, unit: ns}}
  v2-keygen:
    {source: "Per call, v2.0", operation: keygen, parameters: haetae-v2-120, variant: reductions,
     published: {baseline: 293063, variant: 294271, unit: ns}}
  v2-sign:
    {source: "Per call, v2.0", operation: sign, parameters: haetae-v2-120, variant: reductions,
     published: {baseline: 862740, variant: 864177, unit: ns}}
  v2-verify:
    {source: "Per call, v2.0", operation: verify, parameters: haetae-v2-120, variant: reductions,
     published: {baseline: 45561, variant: 38128, unit: ns}}
