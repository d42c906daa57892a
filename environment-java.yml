# What it takes to build Spark's listener.
name: fireline-java
channels:
  - conda-forge
dependencies:
  - openjdk=17
  - python=3.12
