/* Brings a heap from outside onto the floor z = 0, where measure/heap.h measures it as it does an engine's.
 * docs/observing.md gives the method. */
#pragma once

#include "state/observation.h"

typedef enum clv_geometry { CLV_GEOMETRY_ROUND, CLV_GEOMETRY_PLANAR, CLV_GEOMETRY_UNSTATED } clv_geometry;

/* Moves the record's points. `grain_size` is the roughness of a surface, or 0. Where the geometry is
 * unstated, a profile with two flanks is refused and any other is planar, a run's surface is as that run had
 * it, and all else is round, or refused if it is plainly not. Warnings are added to those that the
 * observation holds. Free it also on failure. */
bool clv_observe(clv_heap_record *record, clv_geometry geometry, double grain_size,
                 clv_observation *observation, clv_error *error);
