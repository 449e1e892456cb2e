from pathlib import Path

from tables import haetae, mldsa, mlkem, mlwe, ringlwe, scabbard

FILES = {
    "c/ringlwe/tables.c": ringlwe.source,
    "neon/scabbard/ntt_tables.h": scabbard.source,
    "c/haetae/ntt_tables.h": haetae.scalar_ntt,
    "c/haetae/fft_tables.h": haetae.scalar_fft,
    "neon/haetae/ntt_tables.h": haetae.vector_ntt,
    "neon/haetae/fft_tables.h": haetae.vector_fft,
    "c/mlwe/tables.h": mlwe.source,
    "c/mlkem/tables.h": mlkem.scalar,
    "neon/mlkem/ring_tables.h": mlkem.vector,
    "neon/compaction.h": mlkem.compaction,
    "c/mldsa/tables.h": mldsa.scalar,
    "neon/mldsa/ring_tables.h": mldsa.vector,
}

if __name__ == "__main__":
    for name, source in FILES.items():
        (Path(__file__).parents[1] / name).write_text(source(), encoding="utf-8")
