# From this folder: conda env create -f environment.yml
# The libraries and their versions are listed once, in pyproject.toml.
name: stochastic-sandbox
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14  # numba has no wheels for later ones on Intel Macs
  - pip
  - pip:
      - .
