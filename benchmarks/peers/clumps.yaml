# The case of `benchmarks/peer.py clumps --steps 5000 --set wall=0 --set skin=0.005`.
version: 1
grains:
  source: clump-template.csv
  shape: clump
specimen:
  file: clump-poses.csv
material:
  density: 2650
  friction: 0.5
  restitution: 0.5
  young: 100 MPa
  poisson: 0.3
experiment:
  type: column-collapse
  radius: 120 mm
  duration: 1 s
