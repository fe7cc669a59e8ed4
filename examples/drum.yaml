# A rotating drum, with friction on its barrel and none on its ends.
version: 1
grains:
  source: sphere      # or synthetic, or a folder of scans
  size: [9 mm, 11 mm]
material:
  friction: 0.5
  rolling_friction: 0.3
  restitution: 0.3
  young: 5 MPa
wall:
  friction: 0.1
  rolling_friction: 0
floor:
  friction: 1
  rolling_friction: 1
experiment:
  type: drum
  radius: 100 mm
  width: 50 mm
  speed: 10 rpm
