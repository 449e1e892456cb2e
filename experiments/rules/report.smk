from armlattice.recipes import BOOK, TABLES


rule tables:
    """measurements.csv, claims.csv and the other tables."""
    input:
        job_inputs(TABLES[0]),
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
        **job_params(TABLES[0]),
    shell:
        RUN_HERE


rule book:
    """Figures, tables and pages. A warning fails the build."""
    input:
        job_inputs(BOOK),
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
        **job_params(BOOK),
    shell:
        RUN_HERE
