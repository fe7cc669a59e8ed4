grains: {source: sphere, size: 10 mm, count: 16}
material: {young: 1 MPa, rolling_friction: 0.2}
experiment: {type: planar-collapse, length: 25 mm, width: 25 mm, duration: 0.3 s}
