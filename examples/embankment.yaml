# The bed is a mesh, and is periodic from south to north. The rule is that of Pla-Castells et al. Its transfer fraction and
# time step follow from the parameters of the BCRE model: 0.01 s * 1 m/s * 5 cm / (10 cm)^2 = 0.05.
version: 1
ca: {rule: paper, angle: 33 deg, speed: 1 m/s, layer: 5 cm, dt: 0.01 s}
stages:
  - title: Gravel is tipped over the edge of an embankment.
  - terrain: {bed: embankment.obj, unit: m, cell: 10 cm, edges: [closed, open, periodic, periodic]}
  - pour: {volume: 4 m3, at: [2, 1], radius: 30 cm, over: 40 s}
  - run: {until: rest}
