# A sandpile model: material is dropped at random on a table with open edges, under the rule of Pla-Castells et al.
version: 1
ca: {rule: paper, angle: 30 deg, transfer: 0.2}
stages:
  - title: Drops fall at random on a table with open edges.
  - terrain: {from: [0, 0], to: [64 cm, 64 cm], cell: 1 cm, loose: 20 cm, edges: open}
  - run: {until: rest}
  - avalanches: {drops: 50000, after: 20000, volume: 0.2 cm3}
