format: jb-book
root: index
parts:
  - caption: Chapters
    chapters:
      - file: primer
      - file: park2018/index
      - file: azarderakhsh2015/index
      - file: kwon2022/index
      - file: haetae-armv8/index
      - file: alkim2020/index
      - file: comparison
      - file: ml-kem/index
      - file: ml-dsa/index
      - file: exercises
  - caption: Results
    chapters:
      - file: claims
      - file: results
      - file: trust
  - caption: Manual
    chapters:
      - file: manual/running
      - file: manual/toolchain
      - file: manual/adding
      - file: manual/importing
      - file: manual/debugging
      - file: manual/rules
      - file: manual/publishing
      - file: manual/time
      - file: manual/checks
      - file: manual/proofs
      - file: manual/gem5
      - file: manual/hardware
      - file: manual/environments
      - file: manual/results
      - file: manual/files
      - file: manual/cores
      - file: manual/calibrate
      - file: manual/python
  - caption: Reference
    chapters:
      - file: appendix
      - glob: variants/*
      - file: glossary
      - file: bibliography
