# A ledge box: the grains that do not fall off are left at the drained angle of repose.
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
  rough: true
experiment:
  type: ledge
  length: 140 mm
  width: 60 mm
  height: 140 mm
