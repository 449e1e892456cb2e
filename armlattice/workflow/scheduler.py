"""Snakemake's command line, without its default limit on jobs a second.

The limit protects a cluster's queue. It starts a timer at each scheduling pass, and each timer
causes another pass over all ready jobs, so its cost grows faster than the number of jobs.

No option of Snakemake's turns the limit off, so this calls two functions that its makers do not
promise to keep. pyproject.toml pins the release that the tests try them on. With any other, as
under Nix, Snakemake runs unchanged.
"""

import gc
import importlib
import sys
from importlib.metadata import version

TESTED_RELEASE = "9.27."
_YOUNG_OBJECTS = 100_000  # At the default, collecting takes a fifth of the time that imports take.


def main() -> bool:
    cli = importlib.import_module("snakemake.cli")
    sys.argv[0] = "snakemake"  # as its messages name it
    if not version("snakemake").startswith(TESTED_RELEASE):
        cli.main(sys.argv[1:])  # it ends the process
    try:
        parser, arguments = cli.parse_args(sys.argv[1:])
        if not any(word.startswith("--max-jobs-per-timespan") for word in sys.argv):
            arguments.max_jobs_per_timespan = None
        return bool(cli.args_to_api(arguments, parser))
    except Exception as error:
        importlib.import_module("snakemake.exceptions").print_exception(error)
        return False
    finally:
        gc.freeze()  # collecting at exit takes a fifth of a short run


if __name__ == "__main__":
    gc.set_threshold(_YOUNG_OBJECTS)
    sys.exit(0 if main() else 1)
