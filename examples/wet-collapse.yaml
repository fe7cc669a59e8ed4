# A column of damp sand collapses less than a dry one, and a very wet one flows. Try
#   colluvia sweep examples/wet-collapse.yaml --vary material.water_content=0,0.01,0.25 --engines dem --seeds 3
version: 1
grains:
  source: sphere
  size: [1.6 mm, 2.4 mm]
  count: 1200
material:
  water_content: 0.01   # mass of water over mass of solids; 0 is dry
  friction: 0.5
  rolling_friction: 0.2
  restitution: 0.3
  young: 1.5 MPa
floor:
  rough: true
experiment:
  type: column-collapse
  radius: 10 mm
