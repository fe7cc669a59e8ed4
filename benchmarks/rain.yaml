# Rain on a wide, thin bed, so that the water is most of the work and has enough particles for several threads.
version: 1
grains: {source: sphere, size: [4 mm, 6 mm]}
material: {friction: 0.5, rolling_friction: 0.1, restitution: 0.3, young: 1 MPa, saturation: 0.1}
parameters: {length: 200 mm, width: 150 mm, intensity: 70 mm/s}
stages:
  - plane: floor
  - box: {name: tank, from: [0, 0, 0], to: [length, width, 90 mm], open: [top, bottom]}
  - fill: {from: [0, 0, 0], to: [length, width, 10 mm]}
  - run: 0.02 s
  - start
  - rainfall: {intensity: intensity, at: [length / 2, width / 2, 40 mm], length: length, width: width}
  - run: {for: 0.25 s, while: raining}
