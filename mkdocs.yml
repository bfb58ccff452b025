site_name: thinkaloud
site_description: Agents that reason in logic, act on what they believe, and say why.
strict: true
use_directory_urls: false
hooks: [docs/hook.py]
extra_css: [site.css]
exclude_docs: |
  /hook.py
  __pycache__/
watch: [README.md, CONTRIBUTING.md]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /repository/

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

plugins:
  # Split at brackets and dots too, so that `withsome` finds `withsome(?x, C, A)`.
  - search: { separator: '[\s\-,:;!=?~\[\](){}"`/.]+' }

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # The anchors that forges make, so that one link serves in both places.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

nav:
  - Home: index.md
  - Tutorials:
      - From a fact to an agent: tutorial.md
      - Four problems: problems.md
  - How to:
      - Install: install.md
      - Set up an editor: editors.md
      - Work in a notebook: notebooks.md
      - Find mistakes: check.md
      - Load and save tables: tables.md
      - Save a mind: saving.md
      - Bring your own world: own-world.md
      - Draw beliefs: scenes.md
      - Record and replay: transcripts.md
      - Score agents: evaluation.md
      - Solve PDDL: pddl.md
      - Compile to clingo: compile.md
      - Come from SNePS: sneps.md
      - Contribute: repository/CONTRIBUTING.md
      - Add to the manual: writing.md
  - Reference:
      - The language:
          - Core: language.md
          - Conditions: conditions.md
          - Lists, numbers and text: lists.md
          - Explanations: explanations.md
          - Revision: revision.md
          - Defaults: defaults.md
          - Solutions: solutions.md
          - Chance: chance.md
          - Planning: planning.md
      - Interfaces:
          - Commands: commands.md
          - REPL: repl.md
          - Python: python.md
          - Worlds: worlds.md
      - Worlds and agents:
          - Wumpus World: wumpus.md
          - Wumpus agents: agents.md
          - Minesweeper: minesweeper.md
          - Agents that plan: planning-agents.md
      - Limits: limits.md
      - Performance: performance.md
      - Architecture: architecture.md
