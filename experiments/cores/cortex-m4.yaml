# The STM32F407 at 24 MHz, where flash has no wait states. Unlike the other cores, this one has two
# rules that were fitted to published cycles of the code that it judges; cortex-m4-manual lacks them.
format: 1
title: Cortex-M4 in an STM32F407
megahertz: 24
ratio_error: 0.04 # the largest error on 102 published KEM operations
targets:
  cortex-m4: {basis: the manual and two fitted rules}

sources:
  manual: Arm's Cortex-M4 Technical Reference Manual (DDI 0439), section 3.3.
  fitted: >-
    Published cycles of Kyber, NewHope, NewHope-Compact and Keccak on this chip, in mupq/pqm4,
    erdemalkim/NewHope-Compact-M4 and UIC-ESLAS/ImprovedPlantardArithmetic.

rules:
  source: [manual, fitted]
  load: 2
  refill: 1
  indirect_refill: 2
  address_wait: 1
  divide: 12
  store_after_load: 0 # fitted
  misplaced_load: 1 # fitted
