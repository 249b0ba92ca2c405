- id: proofcheck
  name: proofcheck
  description: Check the mathematics in notes and proof files.
  entry: proofcheck check --quiet
  language: python
  # A changed macro or sidecar can break a page that did not change, so the whole project is
  # checked. The cache answers for the pages that are unaffected.
  pass_filenames: false
  files: (?i)(\.(proof|md|markdown|myst|qmd|rmd|tex|ltx|sty|ipynb|txt)|(^|/)pyproject\.toml)$
