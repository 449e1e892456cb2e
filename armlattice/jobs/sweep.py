"""Writes the table and the plot of one sweep."""

from pathlib import Path

from armlattice.catalog.index import Catalog
from armlattice.jobs import serve
from armlattice.report import plots, sweep_plot
from armlattice.results import sweeps, tables


def sweep(folder: str, experiment: str, name: str, table: str, plot: str) -> None:
    study = Catalog(Path(folder), tolerant=True).studies[experiment]
    measurements = tables.read(Path("measurements.csv"))
    tables.write(Path(table), sweeps.table(study, name, measurements))
    rankings = list(sweeps.rankings(study, name, measurements))
    plots.save(sweep_plot.plot(study, name, rankings), Path(plot), "svg")


if __name__ == "__main__":
    serve(sweep)
