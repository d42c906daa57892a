# A conda package of the wheel beside this file, so nothing is compiled again:
#
#   rattler-build build --recipe dist/recipe.yaml --variant python=3.12
package:
  name: fireline
  version: $version

source:
  path: $wheel
  sha256: $sha256

build:
  script: python -m pip install --no-deps --no-index $wheel
  dynamic_linking:
    # The wheel's libraries find each other, and no other copy.
    binary_relocation: false
    missing_dso_allowlist: ["*"]
  prefix_detection:
    ignore_binary_files: true

requirements:
  host: [python, pip]
  run: [python]
  run_constraints: [python >=3.11]

tests:
  - python:
      imports: [fireline]
  - script: [fireline --version, scq --version]

about:
  summary: Data quality and lineage for Spark lakehouses
  license: Apache-2.0
