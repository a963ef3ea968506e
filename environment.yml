# What builds and runs weft itself, for users without root. ./weft makes this environment when it
# needs it; see docs/setup.md. Each upper limit follows the newest release that has been tried.
name: weft
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx >=12,<17
  - cmake >=3.25,<5
  - ninja
  - python >=3.9,<3.16
  - cadical <4
  - cli11 <3
  - flatbuffers
  - fmt <13
  - libarchive
  - libcurl
  - libsqlite
  - nlohmann_json >=3.11,<4
  - openssl <4
  - yaml
