# Linters, the end-to-end tests' tools, and the benchmark's rivals.
name: fireline-tools
channels:
  - conda-forge
dependencies:
  - python=3.11
  - clang-22  # for the sanitizers, and the built-in headers that clang-tidy lacks
  - clang-format=22
  - clang-tools=22
  - compiler-rt22
  - mypy=2.3
  - numpy=2
  - pandas=3
  - playwright-python=1
  - polars=1.44
  - pyarrow=25.0
  - pytest=9
  - pytest-xdist=3
  - python-duckdb=1.5
  - ruff=0.16
  - shellcheck=0.11
  - zsh=5.9
