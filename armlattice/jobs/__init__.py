"""Internal: what the Snakemake rules run, each as `python -m armlattice.jobs.NAME OUTPUT JSON`."""

import gc
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from armlattice.errors import ArmlatticeError
from armlattice.files import write_whole

_YOUNG_OBJECTS = 100_000  # At the default, collecting takes a fifth of the time that imports take.


if sys.argv[0] == "-m":  # Python is about to run one of these modules.
    gc.set_threshold(_YOUNG_OBJECTS)


def serve(job: Callable[..., Any]) -> None:
    """Calls `job` with the JSON object's fields, and writes its result as the output."""
    output, arguments = sys.argv[1:]
    gc.freeze()  # the imported modules stay, and scanning them is much of a short job
    try:
        result = job(**json.loads(arguments))
        if result is not None:
            write_whole(Path(output), result if isinstance(result, str) else json.dumps(result))
    except (ArmlatticeError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
