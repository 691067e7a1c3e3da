channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - numba
  - numpy
  - polars
  - vectorbt
