# Rain falls on a bed of sand in a tank. The grains absorb water until they are saturated, and the rest seeps down and ponds.
version: 1
grains: {source: sphere, size: [4 mm, 6 mm]}
material: {friction: 0.5, rolling_friction: 0.1, restitution: 0.3, young: 1 MPa, saturation: 0.1}
parameters: {length: 80 mm, width: 30 mm, intensity: 50 mm/s}
stages:
  - plane: floor
  - box: {name: tank, from: [0, 0, 0], to: [length, width, 90 mm], open: [top, bottom]}
  - fill: {from: [0, 0, 0], to: [length, width, 60 mm]}
  - run: 0.3 s
  - start
  - rainfall: {intensity: intensity, at: [length / 2, width / 2, 70 mm], length: length, width: width}
  - run: {for: 0.4 s, while: raining}
  - shut
  - run: {for: 0.3 s, while: seeping}
