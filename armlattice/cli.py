"""Internal: the command line. Each command imports what it needs, so that --help comes quickly."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from armlattice.errors import ArmlatticeError

app = typer.Typer(
    help="Rebuild, verify and measure published lattice cryptography on Arm.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Out = Annotated[Path, Option(help="Where results go.", resolve_path=True)]
Folder = Annotated[
    Path, Option(help="Your own variants, experiments and cores.", resolve_path=True)
]
Target = Annotated[
    str | None, Option(help="armv7, aarch64, cortex-m4 or host. Default: the paper's.")
]
Whole = Annotated[bool, Option("--whole", help="Time whole workloads, not slices. Slow.")]
Many = list[str] | None
Passed = Annotated[Many, Argument(metavar="[-- SNAKEMAKE ARGS]", show_default=False)]


def _select_toolchain(choice: str) -> str:
    from armlattice.toolchain import pinned

    pinned.select(choice)
    return choice


Toolchain = Annotated[
    str,
    Option(
        help="pinned: Debian 12's compilers and QEMU, the default. host: this machine's own.",
        callback=_select_toolchain,
    ),
]
_YOUNG_OBJECTS = 100_000  # At the default, collecting takes a fifth of the time that imports take.
HERE, RESULTS = Path(), Path("results")


def _image(given: str) -> str:
    """An image's address, or its absolute path, because the jobs run in the results folder."""
    return str(Path(given).resolve()) if given and "://" not in given else given


@app.command()
def run(
    snakemake: Passed = None,
    paper: Annotated[Many, Option(help="Only this paper.")] = None,
    variant: Annotated[
        Many, Option(help="Only this variant, beside baseline, paper and ours.")
    ] = None,
    full: Annotated[bool, Option("--full", help="Every core, compiler, level and check.")] = False,
    backend: Annotated[str, Option(help="qemu, gem5, native, ssh or board.")] = "qemu",
    host: Annotated[str, Option(help="For ssh: the board, as you would name it to ssh.")] = "",
    prefix: Annotated[
        str, Option(help="For native and ssh: words before each program, such as sudo.")
    ] = "",
    gem5_image: Annotated[
        str, Option(help="For gem5: an Apptainer image that has it, as a path or docker://NAME.")
    ] = "",
    core: Annotated[Many, Option(help="Default: the paper's.")] = None,
    target: Annotated[Many, Option(help="armv7, aarch64, cortex-m4 or host. Default: all.")] = None,
    compiler: Annotated[
        Many, Option(help="gcc, clang, or an older one such as clang-13. Default: the paper's.")
    ] = None,
    level: Annotated[Many, Option(help="O2, O3 or Os. Default: the paper's.")] = None,
    whole: Whole = False,
    book: Annotated[
        bool | None,
        Option(help="Write the book. Default: yes, unless --claim is given.", show_default=False),
    ] = None,
    out: Out = RESULTS,
    folder: Folder = HERE,
    container: Annotated[
        str, Option(help="Build, verify and measure in this Apptainer image.")
    ] = "",
    slurm: Annotated[bool, Option("--slurm", help="Submit the jobs to Slurm.")] = False,
    toolchain: Toolchain = "",
    claim: Annotated[
        Many, Option(metavar="[PAPER/]CLAIM", help="Only what this claim needs.")
    ] = None,
) -> None:
    """Build, verify and measure every variant, and write the book."""
    from armlattice.commands.run import run as command
    from armlattice.workflow.selection import Selection

    selection = Selection(
        paper=tuple(paper or ()),
        claim=tuple(claim or ()),
        variant=tuple(variant or ()),
        core=tuple(core or ()),
        target=tuple(target or ()),
        compiler=tuple(compiler or ()),
        level=tuple(level or ()),
        backend=backend,
        host=host,
        prefix=prefix,
        gem5_image=_image(gem5_image),
        container=_image(container),
        slurm=slurm,
        full=full,
        whole=whole,
        book=not claim if book is None else book,
        folder=folder,
        toolchain=toolchain,
    )
    command(selection, out, snakemake or [])


@app.command("list")
def list_all(folder: Folder = HERE) -> None:
    """Show the papers, schemes, variants and cores."""
    from armlattice.catalog.index import Catalog
    from armlattice.commands.listing import list_all as command

    command(Catalog(folder, tolerant=True))


@app.command()
def doctor(toolchain: Toolchain = "") -> None:
    """Try each tool, and say how to mend what does not work."""
    from armlattice.commands.doctor import doctor as command

    command()


@app.command()
def tools(
    compilers: Annotated[Many, Argument(help="More compilers, such as clang-13.")] = None,
    toolchain: Toolchain = "",
    folder: Folder = HERE,
) -> None:
    """Fetch the pinned tools now, for a later run without a network."""
    from armlattice.catalog.index import Catalog
    from armlattice.commands.tools import tools as command

    command(Catalog(folder, tolerant=True), compilers or [])


@app.command()
def kat(
    scheme: str,
    variant: Annotated[str, Option(help="A variant's name or a role.")] = "baseline",
    target: Target = None,
    count: Annotated[int, Option(min=1, help="Records to print.")] = 100,
    check: Annotated[
        list[Path] | None, Option(help="Replay these response files or ACVP vectors instead.")
    ] = None,
    chained: Annotated[
        bool, Option("--chained", help="Carry a scheme's hidden state from record to record.")
    ] = False,
    out: Out = RESULTS,
    folder: Folder = HERE,
    paper: Annotated[str | None, Option(help="Where two experiments have the scheme.")] = None,
    toolchain: Toolchain = "",
    snakemake: Passed = None,
) -> None:
    """Print a NIST response file, or replay test vectors."""
    from armlattice.commands.kat import kat as command
    from armlattice.workflow.selection import Selection

    selection = Selection(folder=folder, paper=(paper,) if paper else ())
    command(scheme, variant, target, count, check, chained, selection, out, snakemake or [])


@app.command()
def new(
    paper: str,
    operation: str,
    name: str,
    start: Annotated[str, Option("--from", help="The variant to copy.")] = "baseline",
    target: Annotated[Many, Option(help="Only this target.")] = None,
    needs: Annotated[Many, Option(help="An extension that it will use, such as avx2.")] = None,
    folder: Folder = HERE,
) -> None:
    """Start a variant as a working copy, ready to edit."""
    from armlattice.commands.new import new as command

    command(paper, operation, name, start, target or [], needs or [], folder)


@app.command("import")
def import_peer(
    name: str,
    peer: Annotated[
        Path, Argument(metavar="FOLDER", help="The code, unchanged.", resolve_path=True)
    ],
    scheme: Annotated[str, Option(help="What it implements, such as ml-kem-768.")],
    target: Annotated[Many, Option(help="Default: each Arm target that it builds for.")] = None,
    source: Annotated[Many, Option(help="Further sources, such as '../lib/*.c'.")] = None,
    include: Annotated[list[Path] | None, Option(help="A further folder of headers.")] = None,
    option: Annotated[Many, Option(metavar="NAME[=VALUE]", help="A macro for its sources.")] = None,
    needs: Annotated[Many, Option(help="An extension that it may use, such as sha3.")] = None,
    paper: Annotated[str | None, Option(help="Where two experiments have the scheme.")] = None,
    folder: Folder = HERE,
    toolchain: Toolchain = "",
) -> None:
    """Add someone else's implementation of a scheme as a peer variant."""
    from armlattice.commands import importing

    request = importing.Request(
        name=name,
        folder=peer,
        scheme=scheme,
        paper=paper,
        targets=target or (),
        sources=source or (),
        includes=include or (),
        options=option or (),
        needs=needs or (),
    )
    importing.import_peer(request, folder)


@app.command()
def debug(
    paper: str,
    variant: str,
    gdb: Annotated[bool, Option("--gdb", help="Stop in gdb at the failing function.")] = False,
    ex: Annotated[Many, Option(metavar="COMMAND", help="For gdb to run there.")] = None,
    optimise: Annotated[bool, Option(help="Compile the variant's C as its check did.")] = True,
    target: Target = None,
    compiler: Annotated[str | None, Option(help="Where it failed under several.")] = None,
    level: Annotated[str | None, Option(help="Where it failed at several.")] = None,
    out: Out = RESULTS,
    folder: Folder = HERE,
    toolchain: Toolchain = "",
) -> None:
    """Replay the input on which a variant failed, with printf working or under gdb."""
    from armlattice.commands import debug as command
    from armlattice.workflow.selection import Selection

    request = command.Request(
        paper=paper, variant=variant, gdb=gdb, gdb_commands=ex or (), optimise=optimise
    )
    axes = {"target": target or (), "compiler": compiler or (), "level": level or ()}
    command.debug(request, Selection.model_validate(axes | {"folder": folder}), out)


@app.command()
def schedule(
    paper: str,
    variant: str,
    core: Annotated[str, Option(help="The core to schedule for.")],
    name: Annotated[str | None, Option(help="Of the new variant. Default: VARIANT-CORE.")] = None,
    source: Annotated[str | None, Option(help="Only the marked file of this name.")] = None,
    write: Annotated[
        Path | None, Option(help="Only write the rescheduled source here.", dir_okay=False)
    ] = None,
    out: Out = RESULTS,
    folder: Folder = HERE,
    toolchain: Toolchain = "",
) -> None:
    """Have SLOTHY reschedule a variant's marked loops, as a new variant."""
    from armlattice.commands import schedule as command

    request = command.Request(paper=paper, variant=variant, core=core, name=name, source=source)
    if write:
        command.write_source(request, write, folder)
    else:
        command.schedule(request, folder, out)


@app.command()
def profile(
    paper: str,
    operation: str,
    variant: str,
    parameters: Annotated[str | None, Option(help="Default: the first set.")] = None,
    target: Target = None,
    core: Annotated[str | None, Option(help="Default: the paper's.")] = None,
    compiler: Annotated[str | None, Option(help="gcc, clang, or an older one.")] = None,
    level: Annotated[str | None, Option(help="O2, O3 or Os.")] = None,
    whole: Whole = False,
    out: Out = RESULTS,
    folder: Folder = HERE,
    toolchain: Toolchain = "",
    snakemake: Passed = None,
    function: Annotated[
        str | None, Option(help="Look into this function. Default: the hottest loop's.")
    ] = None,
) -> None:
    """Show where a variant's modelled cycles go."""
    from armlattice.commands.profile import profile as command
    from armlattice.workflow.selection import Selection

    axes = {"core": core or (), "compiler": compiler or (), "level": level or ()}
    selection = Selection.model_validate(axes | {"whole": whole, "folder": folder})
    arguments = snakemake or []
    command(paper, operation, variant, parameters, target, selection, out, arguments, function)


@app.command()
def time(
    program: Annotated[Path, Argument(help="A static program for 32-bit or 64-bit Arm Linux.")],
    core: Annotated[str, Option(help="The core to model.")],
    arguments: Annotated[Many, Argument(metavar="[-- ARGS]", show_default=False)] = None,
    function: Annotated[
        Many, Option(help="Time each call of this function. Default: list the busiest.")
    ] = None,
    calls: Annotated[Path | None, Option(help="Write a CSV row for every call here.")] = None,
    folder: Folder = HERE,
    toolchain: Toolchain = "",
) -> None:
    """Run any static Arm program, and show its modelled cycles."""
    from armlattice.commands.time import time as command

    command(program, core, function or [], arguments or [], calls, folder)


@app.command()
def calibrate(
    backend: Annotated[str | None, Option(help="native, the default, or ssh.")] = None,
    host: Annotated[str, Option(help="For ssh: the board, as you would name it to ssh.")] = "",
    prefix: Annotated[str, Option(help="Words before the program, such as sudo.")] = "",
    core: Annotated[str | None, Option(help="The core file. Default: the chip's own.")] = None,
    target: Annotated[str | None, Option(help="aarch64 or armv7. Default: the chip's.")] = None,
    timings: Annotated[
        Path | None, Option(help="Read the chip's figures from this file, and use no board.")
    ] = None,
    full: Annotated[bool, Option("--full", help="Take four times as many samples.")] = False,
    out: Out = RESULTS,
    folder: Folder = HERE,
    toolchain: Toolchain = "",
    snakemake: Passed = None,
) -> None:
    """Time the instruction chains on a real chip, and show a core file's error against them."""
    from armlattice.commands import calibrate as command
    from armlattice.workflow.selection import Selection

    options: dict[str, object] = {"core": core or (), "target": target or ()}
    options |= {"folder": folder, "toolchain": toolchain}
    if not timings:
        options |= {"backend": backend or "native", "host": host, "prefix": prefix, "full": full}
        command.on_chip(Selection.model_validate(options), out, snakemake or [])
    elif backend or host or prefix or full:
        raise typer.BadParameter("--timings does not go with --backend, --host, --prefix or --full")
    else:
        command.from_file(timings, Selection.model_validate(options), out, snakemake or [])


@app.command()
def compare(
    a: Annotated[str, Argument(help="A results folder, a measurements.csv or a recorded run.")],
    b: Annotated[str, Argument(help="Another.")],
    metric: Annotated[str | None, Option(help="Default: cycles, or else time.")] = None,
    threshold: Annotated[
        float | None, Option(min=0, help="Fail if B costs more than this many percent over A.")
    ] = None,
) -> None:
    """Show the ratios between two runs."""
    from armlattice.commands.compare import compare as command

    command(a, b, metric, threshold)


@app.command()
def table(
    paper: Annotated[str | None, Argument(help="Needed if the results have several.")] = None,
    operations: Annotated[Many, Argument(help="The columns. Default: all.")] = None,
    variant: Annotated[Many, Option(help="The rows. Default: all.")] = None,
    parameters: Annotated[Many, Option(help="Default: the sets that those share.")] = None,
    metric: Annotated[Many, Option(help="Such as stack. Default: cycles, or time.")] = None,
    core: Annotated[Many, Option(help="Default: the paper's.")] = None,
    target: Annotated[Many, Option(help="Default: the paper's.")] = None,
    compiler: Annotated[Many, Option(help="Default: the paper's.")] = None,
    level: Annotated[Many, Option(help="Default: the paper's.")] = None,
    backend: Annotated[Many, Option(help="Default: qemu.")] = None,
    against: Annotated[
        str | None, Option(help="The variant that speed-ups refer to. Default: baseline.")
    ] = None,
    label: Annotated[Many, Option(metavar="NAME=TEXT", help="Show TEXT for this name.")] = None,
    format: Annotated[
        str | None, Option(help="latex, markdown, csv, pdf, svg or png. Default: by --output.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Default: print Markdown.", dir_okay=False)
    ] = None,
    standalone: Annotated[bool, Option("--standalone", help="A whole LaTeX document.")] = False,
    out: Annotated[str, Option(help="A results folder or a recorded run.")] = str(RESULTS),
    folder: Folder = HERE,
) -> None:
    """Write a comparison as a table or a plot, with a caption, for a publication."""
    from armlattice.commands import table as command

    named = {"variant": variant, "operation": operations, "parameters": parameters}
    named |= {"metric": metric, "backend": backend, "core": core, "target": target}
    named |= {"compiler": compiler, "level": level}
    request = command.Request(
        paper=paper,
        named={column: values or () for column, values in named.items()},
        against=against,
        labels=label or (),
        format=format,
        output=output,
        standalone=standalone,
    )
    command.table(request, out, folder)


@app.command()
def record(
    check: Annotated[
        bool, Option("--check", help="Only list the stale figures, and exit 1 if there are any.")
    ] = False,
    name: Annotated[
        str | None, Option(help="One folder of data/ for the whole run. Default: PAPER-BACKEND.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Give up the recorded figures that the run lacks.")
    ] = False,
    brief: Annotated[
        bool, Option("--brief", help="Outside a paper's own setting, keep only times and sizes.")
    ] = False,
    out: Annotated[Path, Option(help="The run's results.", resolve_path=True)] = RESULTS,
    folder: Annotated[Path, Option(help="The folder that has data/.", resolve_path=True)] = HERE,
    toolchain: Toolchain = "",
) -> None:
    """Keep a run in data/, or list the recorded figures that are stale."""
    from armlattice.commands import record as command

    if not check:
        command.record(folder, out, name=name, replace=replace, brief=brief)
    elif name or replace or brief:
        raise typer.BadParameter("--check does not go with --name, --replace or --brief")
    else:
        command.check(folder, out)


@app.command()
def book(out: Out = RESULTS, folder: Folder = HERE) -> None:
    """Write the book from the recorded runs alone."""
    from armlattice.commands.book import book as command
    from armlattice.workflow.selection import Selection

    command(Selection(folder=folder), out)


@app.command()
def export(
    target: Annotated[str, Argument(help="armv7, aarch64, cortex-m4 or host.")],
    destination: Annotated[Path, Argument(help="A new folder.", resolve_path=True)],
    paper: Annotated[Many, Option(help="Only this paper's schemes.")] = None,
    variant: Annotated[Many, Option(help="Consider this one, even if it needs extensions.")] = None,
    core: Annotated[str | None, Option(help="Rank them on this. Default: the paper's.")] = None,
    out: Out = RESULTS,
    folder: Folder = HERE,
    toolchain: Toolchain = "",
    snakemake: Passed = None,
) -> None:
    """Write the schemes as a C library, each in its fastest verified variant."""
    from armlattice.commands.export import export as command
    from armlattice.workflow.selection import Selection

    axes = {"paper": paper or (), "variant": variant or (), "core": core or ()}
    selection = Selection.model_validate(axes | {"folder": folder})
    command(target, destination, selection, out, snakemake or [])


def main() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal has no multiplication sign
    try:
        app(prog_name="armlattice")
    except ArmlatticeError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.status)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"error: {error.filename or 'cannot go on'}: {error.strerror}", file=sys.stderr)
        sys.exit(1)
