# Pytel's counting method: a cell is sheltered from the waves by all the coast within a radius, including islands.
# A small radius gives deep bays. Try --set parameters.radius=32.
version: 1
parameters: {radius: 8, f: 0.6, g: 0.2}
stages:
  - title: A coast under local damping by the counting method, within {radius} cells, with f = {f} and g = {g}.
  - coast: {width: 1024, depth: 256}
  - erode: {force: f, damping: g, method: counting, radius: radius, budget: 5000}
