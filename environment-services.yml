# The servers of `./dev test-services`, and the clients that its tests compare with.
name: fireline-services
channels:
  - conda-forge
dependencies:
  - python=3.12
  - googleapis-common-protos=1
  - grpcio=1
  - grpcio-status=1
  - maven=3.9
  - numpy=2
  - openjdk=17  # the one version that Trino 434, Spark 3.5 and Spark 4.1 all run on
  - pandas=2
  - pip
  - pyarrow=24.0
  - pyspark=4.1
  - pytest=9
  - seaweedfs=4
  - trino-server=434
  - zstandard=0.25
