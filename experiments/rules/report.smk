from armlattice.workflow.jobs import BOOK, TABLES, sweep_files

SWEEP = sweep_files("{experiment}", "{name}")


rule tables:
    """measurements.csv, claims.csv and the other tables."""
    input:
        inputs_of(RECIPES.tables),
    output:
        TABLES,
    log:
        f"logs/{TABLES[0]}.log",
    container:
        None
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **params_of(RECIPES.tables),
    shell:
        RUN_HERE


rule sweep:
    """The table and the plot of one sweep."""
    input:
        inputs_of(RECIPES.sweep),
    output:
        SWEEP,
    log:
        "logs/" + SWEEP[0] + ".log",
    container:
        None
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        **params_of(RECIPES.sweep),
    shell:
        RUN_HERE


rule book:
    """Figures, tables and pages. A warning fails the build."""
    input:
        inputs_of(RECIPES.book),
    output:
        BOOK,
    log:
        f"logs/{BOOK}.log",
    container:
        None
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        **params_of(RECIPES.book),
    shell:
        RUN_HERE
