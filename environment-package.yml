# What it takes to build Spark's listener, the Python package and the files of dist/.
name: fireline-package
channels:
  - conda-forge
dependencies:
  - nanobind=2
  - openjdk=17
  - patchelf=0.19
  - python=3.12
  - rattler-build=0.63
