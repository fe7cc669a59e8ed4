# A heap is poured from a funnel. The slope of its flank is the angle of repose.
version: 1
grains:
  source: sphere      # or synthetic, or a folder of scans
  size: [9 mm, 11 mm]
  count: 1000
material:
  friction: 0.5
  rolling_friction: 0.3
  restitution: 0.3
  young: 5 MPa
floor:
  rough: true
experiment:
  type: poured-heap
  opening: 50 mm
