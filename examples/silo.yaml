# Grain is poured into the middle of a square silo under the automaton's BCRE rule, which runs in physical time.
version: 1
ca: {rule: bcre, angle: 30 deg, speed: 0.5 m/s, exchange: 5 /s}
stages:
  - title: Grain is poured into a square silo under BCRE.
  - terrain: {from: [-1 m, -1 m], to: [1 m, 1 m], cell: 4 cm}
  - pour: {volume: 2 m3, at: [0, 0], radius: 10 cm, over: 60 s}
  - run: {until: rest}
