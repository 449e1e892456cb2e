from pathlib import Path

from tables import scabbard

FILES = {"neon/scabbard/ntt_tables.h": scabbard.source}

if __name__ == "__main__":
    for name, source in FILES.items():
        (Path(__file__).parents[1] / name).write_text(source(), encoding="utf-8")
