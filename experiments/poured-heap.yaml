# Grains run from a funnel that is kept just above the heap. The slope of the heap's flank is the angle of repose.
poured-heap:
  parameters:
    count: min(round(2000 * max(1, pi / 6 * size_coarse^3 / grain_volume)), 20000)
    opening: max(5 * size, 4 * reach)
    pour_time: none
    budget: none
  where:
    # The base radius of a cone with a slope of 15 degrees that holds all the grains.
    foot: (3 * count * grain_volume / (experiment.packing * pi * tan(15 deg)))^(1 / 3)
  stages:
    - title: Heap of {count} grains of {size in mm}, poured from a funnel of {opening in mm}
    - title: onto a rough floor.
      when: floor.rough
    - title: onto a smooth floor.
      when: not floor.rough
    - require: {that: opening >= 2.4 * reach, about: opening, else: "it is too narrow for grains up to {2 * reach in mm} long"}
    - ground: {radius: foot + 3 * size}
    - pour: {radius: opening / 2, count: count, pile: heap, over: pour_time}
    - run: {until: rest, budget: budget, advice: raise experiment.budget}
    - measure: heap
