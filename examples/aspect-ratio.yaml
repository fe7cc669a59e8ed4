# Run-out against aspect ratio, in three engines and with error bars:
#
#   colluvia sweep examples/aspect-ratio.yaml --vary experiment.height=30mm,60mm,120mm,180mm --seeds 3
#
# The radius is only six grain sizes, so that this takes minutes. A wider column comes closer to laboratory results.
version: 1
grains:
  source: sphere      # or synthetic, or a folder of scans
  size: [9 mm, 11 mm]
material:
  friction: 0.5
  rolling_friction: 0.1
  restitution: 0.3
  young: 10 MPa
experiment:
  type: column-collapse
  radius: 60 mm
  height: 60 mm
ca:
  cells: 128
