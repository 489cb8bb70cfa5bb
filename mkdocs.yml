site_name: rulec
site_description: One file is the rulebook, the referee and the test suite.

theme:
  name: material
  # Web fonts would be loaded from the network.
  font: false
  features:
    - content.code.copy
    - navigation.sections
    - navigation.top
    - toc.follow

extra:
  generator: false
extra_css:
  - rulebook.css

# The hook adds each bundled rulebook after these pages.
nav:
  - Printing the rulebook: printing.md
  - Sheets: sheets.md

hooks:
  - docs/hooks.py
exclude_docs: |
  hooks.py
  __pycache__/
watch:
  - rulesets

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
