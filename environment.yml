# What Heddle needs, for machines without root. docs/install.md has the commands.
name: heddle
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - clangdev=22.1
  - cmake>=3.25
  - fmt
  - gxx
  - libboost-devel
  - llvm-openmp
  - ninja
  - nlohmann_json
  - onednn
  - openblas
  - pip
  - python>=3.10
  - xxhash
