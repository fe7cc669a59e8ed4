grains: {source: sphere, size: 5 mm}
material: {young: 1 MPa, rolling_friction: 0.2}
stages:
  - periodic: {x: [0, 0.03], y: [0, 0.03]}
  - plane: floor
  - pour: {radius: 17 mm, count: 6}
  - run: 0.2 s
  - start
  - run: 0.3 s
