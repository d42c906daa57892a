# What it takes to build the program. Test and lint tools are in environment-tools.yml,
# so that a first `./dev run` does not wait for them.
name: fireline
channels:
  - conda-forge
dependencies:
  - gxx=15
  - cmake=4
  - ninja=1.13
  - ccache=4
  - mold=2
  - cli11=2.7
  - cpp-httplib=0.43
  - cpr=1.14
  - fmt=12
  - gtest=1.17
  - indicators=2.3
  - libadbc-driver-manager=1.10
  - libarrow=25.0
  - libduckdb=1.5
  - libgrpc=1.82
  - libhwy=1.4
  - libiconv=1.18
  - libparquet=25.0
  - libprotobuf=7.35
  - librdkafka=2
  - libsqlite=3
  - libutf8proc=2.11
  - nlohmann_json=3.12
  - nlopt=2.11
  - pcre2=10.47
  - rapidcheck=2023.4.13
  - simdjson=4
  - xxhash=0.8
  - yaml-cpp=0.8
