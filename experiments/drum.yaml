# A drum turns about a horizontal axis. Its dynamic angle is that of the line from the axis to the bed's centre of
# mass, which is the slope of a flat surface. The barrel is of the floor's material, and the ends are side walls.
drum:
  parameters:
    radius: max(12 * size, 8 * reach)
    width: max(6 * size, 4 * reach)
    fill: if(count is none, 0.35, none)
    count: none
    speed: 0.1 rad * sqrt(gravity / radius)   # a Froude number of 0.01
    duration: 180 deg / speed
  where:
    total: if(count is none, round(fill * experiment.packing * pi * radius^2 * width / grain_volume), count)
  stages:
    - require: {that: fill is none or count is none, about: fill, else: "give this or grains.count, not both"}
    - require: {that: radius >= 4 * reach, about: radius, else: "it is too small for grains up to {2 * reach in mm} long"}
    - require: {that: width >= 2.4 * reach, about: width, else: "it is too narrow for grains up to {2 * reach in mm} long"}
    - require:
        that: speed < 1 rad * sqrt(gravity / radius)
        about: speed
        else: "from {1 rad * sqrt(gravity / radius) in rpm} on, the grains ride round with the barrel and have no slope"
    - title: >-
        Drum of radius {radius in mm} and width {width in mm} with {total} grains of {size in mm}, about
        {round(100 * total * grain_volume / (experiment.packing * pi * radius^2 * width))}% full, turned at {speed in rpm}.
    - cylinder: {name: barrel, radius: radius, height: 2 * width, at: [0, -width, radius], axis: y, material: floor, holds: true}
    - plane: {name: left, at: [0, width / 2, radius], facing: -y, material: side_wall}
    - plane: {name: right, at: [0, -width / 2, radius], facing: y, material: side_wall}
    - rain:
        count: total
        from: [-0.6 * radius, -width / 2, 1.15 * radius]
        to: [0.6 * radius, width / 2, 1.8 * radius]
        over: 8 * sqrt(radius / gravity)
        budget: 200 * sqrt(radius / gravity)
    - settle
    - start
    - watch: {slope_deg: atan(com_x / (radius - com_z))}
    - turn: {wall: [barrel, left, right], axis: -y, speed: speed, about: [0, 0, radius]}
    - run: {for: 90 deg / speed, while: starting}
    - run: {for: duration, while: turning}
    - report: {dynamic_angle_deg: mean(slope_deg), froude: (speed / 1 rad)^2 * radius / gravity}
