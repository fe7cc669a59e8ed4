# A column of graded gravel and rubber balls on a rough floor, released by lifting the cylinder.
version: 1
grains:
  count: 600
  mixture:
    - source: synthetic
      sieve: gravel.csv
      share: 90
    - source: sphere
      size: 20 mm
      share: 10
      material: {density: 1100, friction: 0.9, young: 10 MPa, poisson: 0.45, rolling_friction: 0.1}
material:
  friction: 0.5
  restitution: 0.3
  rolling_friction: 0.1
wall:
  friction: 0.1
floor:
  rough: true
experiment:
  type: column-collapse
  radius: 100 mm
  release: 0.5 m/s
