site_name: rulec
site_description: One file is the rulebook, the referee and the test suite.

theme:
  name: null
  custom_dir: rulec/book/formats/theme
  static_templates:
    - 404.html
# The theme has no search.
plugins: []

# The hook adds each bundled rulebook after these pages.
nav:
  - Home: index.md
  - For the dealer:
      - Getting started: getting-started.md
      - Running a game night: game-night.md
      - Running a plain break: breaks.md
      - Draws that buyers can check: draws.md
      - Buyers, parcels and your site: buyers.md
      - Sheets, checklists and players: sheets.md
      - Amending the rules: amending.md
      - Amending in the terminal: amending-in-the-terminal.md
      - The review: review.md
      - A cookbook of amendments: cookbook.md
      - Printing the rulebook: printing.md
  - For the player:
      - American Footee: footee.md
  - Testing or writing a game:
      - Testing a version: testing.md
      - Playing to win: balance.md
      - Proving: proving.md
      - Writing a new game: new-game.md
      - Editors and the formatter: editors.md
      - The rule language: language.md
      - Commands: commands.md
      - Python API: api.md
      - Game files: game-files.md
      - Limits: limits.md
  - Working on rulec:
      - Architecture: architecture.md
      - Performance: performance.md
      - Mutation testing: mutation.md

hooks:
  - docs/hooks.py
exclude_docs: |
  hooks.py
  __pycache__/
watch:
  - rulesets
  - rulec/book/formats/theme

markdown_extensions:
  - attr_list
  - md_in_html
  - toc:
      permalink: true
      toc_depth: 3

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
