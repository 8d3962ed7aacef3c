# conda env create -f environment.yml && conda activate melee, in this folder
name: melee
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - click>=8.2
  - defusedxml>=0.7
  - ipykernel>=6.29
  - ipython>=8.18
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_client>=8.6
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - markupsafe>=2.1
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbconvert-core>=7.16.6
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - papermill>=2.6
  - pillow>=10.1
  - platformdirs>=4
  - scipy>=1.13
  - seaborn-base>=0.13
  - tqdm>=4.66
  # For the tests
  - hypothesis>=6.100
  - psutil>=6.0
  - pytest>=8.2
  - pytest-xdist>=3.6
  - pip>=24
  - pip:
      - icepool>=2.1
      - playwright>=1.45
      - -e .
