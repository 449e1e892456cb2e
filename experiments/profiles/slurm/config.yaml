# `armlattice run --slurm` uses this. The results folder and the project must be on a shared disk.
# Name a partition or an account with `-- --default-resources slurm_partition=NAME`.
executor: slurm
jobs: 100
latency-wait: 30
slurm-init-seconds-before-status-checks: 5
# The default, sacct, waits for ever on a cluster that keeps no accounts.
slurm-status-command: squeue
