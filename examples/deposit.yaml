# The deposit of a Bullet or DEM run becomes ground for the automaton, and a blade cuts it in two. Make the deposit first:
#   colluvia run examples/collapse.yaml --engine bullet --out collapse
#   colluvia run examples/deposit.yaml --engine ca --set parameters.run=collapse/runs/bullet-hull-seed-1
version: 1
parameters: {run: ../collapse/runs/bullet-hull-seed-1}
stages:
  - title: A blade cuts a particle run's deposit in two.
  - terrain: {deposit: run, from: [-1 m, -1 m], to: [1 m, 1 m], cell: 2 cm}
  - run: {until: rest}
  - push: {path: [[-60 cm, 0], [60 cm, 0]], width: 20 cm, level: 0}
  - run: {until: rest}
