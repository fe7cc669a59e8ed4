# The case of `benchmarks/peer.py lammps --steps 11200`.
version: 1
specimen:
  file: packing.csv
material:
  density: 2650
  friction: 0.5
  restitution: 0.5
  young: 10 MPa
  poisson: 0.3
experiment:
  type: column-collapse
  radius: 60 mm
  duration: 0.4 s
dem:
  law: hertz
  dt: 3.5714285714e-5
