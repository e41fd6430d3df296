# micromamba create -f environment.yml, then: micromamba run -n picoworld jupyter lab
name: picoworld
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11
  - jupyterlab
  - duckdb
  - matplotlib-base>=3.7
  - pandas
  - pyarrow
  - salib
  - scipy
