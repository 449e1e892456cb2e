title: armlattice
author: The armlattice maintainers
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, impl, notebooks]
execute:
  execute_notebooks: force
  stderr_output: error
parse:
  myst_enable_extensions: [attrs_block, colon_fence, deflist, dollarmath, substitution]
latex:
  use_jupyterbook_latex: false # It would keep Sphinx from using several processes.
html:
  home_page_in_navbar: true
sphinx:
  config:
    # Jupyter Book's own list, less two that need a network. One is Thebe, whose script is faulty.
    extensions:
      - armlattice.report.mathml
      - armlattice.report.numbering
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
    bibtex_bibfiles: [references.bib]
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    html_math_renderer: mathml
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the solution
    nb_code_prompt_hide: Hide the solution
    nb_execution_raise_on_error: true
    html_context: {default_mode: auto}
    html_show_search_summary: false # A browser lets no script read the other local pages.
    html_copy_source: false
    templates_path: [_templates]
    html_theme_options:
      logo: {text: armlattice}
      use_download_button: false
