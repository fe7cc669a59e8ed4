# Sapoval's damped erosion: the sea erodes rock of random strength until the coast is long enough to damp the waves.
# The coast ends as a fractal of dimension 4/3. Run it with --engine ca --seeds 8.
version: 1
parameters: {width: 2048, f: 0.6, g: 0.01}
stages:
  - title: A coast {width} cells wide under damped erosion, with f = {f} and g = {g}.
  - coast: {width: width}
  - erode: {force: f, damping: g}
