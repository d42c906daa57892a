# Python 3.11 needs a module of its own, since its stable interface is too old for nanobind.
name: fireline-python311
channels:
  - conda-forge
dependencies:
  - python=3.11
