# Hudák's second scene: water spreads from the soaked middle of a dry column, and the part that it has wetted
# holds together when the cylinder is removed. The diffusivity is far above a real sand's, to keep the run short.
version: 1
grains: {source: sphere, size: [1.8 mm, 2.2 mm]}
material: {friction: 0.5, rolling_friction: 0.2, restitution: 0.3, young: 1 MPa, diffusivity: 20 mm2/s}
parameters: {radius: 12 mm, settling: 1 s, duration: 0.4 s}
stages:
  - title: Water spreads from the middle of a column, which is then released.
  - plane: floor
  - cylinder: {name: cylinder, radius: radius, height: 4 * radius}
  - fill: {radius: radius, height: 3 * radius}
  - run: {until: rest, budget: settling}
  - wet: {water_content: 0.1, radius: radius / 3, height: 3 * radius}
  - start
  - run: {for: duration / 4, while: soaking}
  - remove: cylinder
  - run: {for: 3 * duration / 4, while: collapsing}
  - measure: heap
