format: 1
title: Cortex-M4, by its manual alone
extends: cortex-m4
ratio_error: 0.07 # the largest error on the same operations
targets:
  cortex-m4: {basis: the manual}
rules: {source: manual, store_after_load: 1, misplaced_load: 0}
