/* The automaton as an engine: real ground, or one column on a flat floor. A round one may be held by a tube
 * until its release, and a box in a channel by a gate. */
#include "heightfield/heightfield.h"

#include "base/memory.h"
#include "heightfield/checks.h"
#include "heightfield/ground/column.h"
#include "heightfield/stored.h"

typedef struct automaton {
    clv_ca_options options;
    int threads;
    clv_enclosure enclosure;
    clv_slump slump;     /* of a round column */
    clv_channel channel; /* or of a box */
    clv_yard yard;       /* real ground, or a column under any rule but the isotropic one */
    bool has_moved;
} automaton;

static void *create(const clv_world *world, clv_error *error) {
    automaton *ca = clv_check_ca_options(world, error) ? clv_allocate(1, sizeof *ca, error) : NULL;
    if (ca) {
        ca->options = world->ca;
        ca->yard = (clv_yard){.options = world->ca, .seed = world->seed};
        ca->threads = world->threads;
        ca->enclosure.period = world->period.length.y;
    }
    return ca;
}

static void destroy(void *engine) {
    automaton *ca = engine;
    if (ca) {
        clv_field_free(&ca->slump.field);
        clv_grid_free(&ca->channel.grid);
        clv_yard_free(&ca->yard);
        free(ca);
    }
}

static double time_step(const void *engine) {
    const automaton *ca = engine;
    return ca->options.dt > 0 ? ca->options.dt : NAN;
}

static bool has_real_ground(const automaton *ca) {
    return clv_yard_has_ground(&ca->yard) && clv_enclosure_is_empty(&ca->enclosure);
}

static bool add_ground(automaton *ca, const clv_landscape *landscape, clv_error *error) {
    if (clv_yard_has_ground(&ca->yard) || !clv_enclosure_is_unused(&ca->enclosure)) {
        return clv_refuse(
            error, "the automaton takes one ground, with no column, walls or periodic sides beside it");
    }
    return clv_yard_lay(&ca->yard, landscape, error);
}

static bool add_bulk(automaton *ca, const clv_action *action, clv_error *error) {
    clv_enclosure filled = ca->enclosure;
    if (!clv_enclosure_fill(&filled, action, error)) {
        return false;
    }
    double height = action->bulk.height;
    bool ok =
        ca->options.rule != CLV_RULE_ISOTROPIC ? clv_lay_column(&ca->yard, &filled, height, error)
        : filled.radius > 0
            ? clv_slump_create(filled.radius, height, &ca->options, ca->threads, &ca->slump, error)
            : clv_channel_create(filled.length, filled.width, height, &ca->options, &ca->channel, error);
    if (ok) {
        ca->enclosure = filled;
    }
    return ok;
}

/* Without a clock, a tube or gate that moves at any speed is gone at once. */
static bool apply(void *engine, const clv_action *action, clv_error *error) {
    automaton *ca = engine;
    if (!clv_heed(clv_check_ca_action(NULL, action), error)) {
        return false;
    }
    if (has_real_ground(ca) && (action->kind == CLV_ADD_BULK || action->kind == CLV_ADD_WALL)) {
        return clv_refuse(
            error, "the automaton takes no column and no walls on ground: shape its bed and its edges");
    }
    switch (action->kind) {
    case CLV_ADD_GROUND:
        return add_ground(ca, action->landscape, error);
    case CLV_WORK_GROUND:
        return has_real_ground(ca) ? clv_yard_work(&ca->yard, &action->work, error)
                                   : clv_refuse(error, "there is no ground to work on");
    case CLV_ADD_BULK:
        return add_bulk(ca, action, error);
    case CLV_ADD_WALL:
        return ca->has_moved ? clv_refuse(error, "the automaton takes its walls before its column moves")
                             : clv_enclosure_add(&ca->enclosure, &action->wall, error);
    case CLV_MOVE_WALL:
        return !clv_wall_moves(&action->wall_change.motion) ||
               clv_enclosure_open(&ca->enclosure, action->wall_change.id, error);
    case CLV_REMOVE_WALL:
        return clv_enclosure_open(&ca->enclosure, action->wall_change.id, error);
    default:
        return true;
    }
}

static bool is_stable(const automaton *ca) {
    if (clv_yard_has_ground(&ca->yard) && !clv_enclosure_is_shut(&ca->enclosure)) {
        return clv_yard_at_rest(&ca->yard);
    }
    if (clv_enclosure_is_empty(&ca->enclosure) || clv_enclosure_is_shut(&ca->enclosure)) {
        return true;
    }
    return ca->enclosure.radius > 0 ? clv_slump_at_rest(&ca->slump) : ca->channel.at_rest;
}

static bool advance(void *engine, size_t steps, clv_error *error) {
    automaton *ca = engine;
    for (size_t i = 0; i < steps && !is_stable(ca); i++) {
        if (!ca->has_moved && !clv_enclosure_check_channel(&ca->enclosure, error)) {
            return false;
        }
        ca->has_moved = true;
        if (clv_yard_has_ground(&ca->yard)) {
            if (!clv_yard_step(&ca->yard, error) ||
                (!has_real_ground(ca) && !clv_check_column(&ca->yard, error))) {
                return false;
            }
        } else if (ca->enclosure.length > 0) {
            clv_channel_sweep(&ca->channel);
        } else if (!clv_slump_step(&ca->slump, error)) {
            return false;
        }
    }
    return true;
}

static clv_activity activity(const void *engine) {
    const automaton *ca = engine;
    clv_activity now = {.contacts = NAN,
                        .overlap_max = NAN,
                        .elastic_j = NAN,
                        .dissipated_j = NAN,
                        .wall_work_j = NAN,
                        .stable = is_stable(ca),
                        .working = clv_yard_is_working(&ca->yard)};
    clv_yard_volumes(&ca->yard, now.volumes);
    return now;
}

static bool store(automaton *ca, clv_archive *archive, clv_error *error) {
    const clv_layout layout = CLV_LAYOUT(automaton, CLV_MEMBER(automaton, has_moved));
    clv_archive_chunk(archive, "automaton", 2); /* the first has no axis, and its column stands at 0 */
    clv_archive_rows(archive, "automaton", &layout, ca, 1);
    clv_archive_enclosure(archive, &ca->enclosure);
    bool on_ground = archive->loading ? clv_archive_has(archive, "ground") : clv_yard_has_ground(&ca->yard);
    if (on_ground) {
        clv_archive_chunk(archive, "ground", 1);
        clv_archive_yard(archive, &ca->yard);
    } else if (ca->enclosure.radius > 0) {
        clv_archive_slump(archive, &ca->slump, ca->threads);
    } else if (ca->enclosure.length > 0) {
        clv_archive_channel(archive, &ca->channel);
    }
    return clv_archive_check(archive, error);
}

static bool save(const void *engine, clv_archive *archive, clv_error *error) {
    automaton copy = *(const automaton *)engine;
    return store(&copy, archive, error);
}

static bool load(void *engine, const clv_past *past, clv_archive *archive, clv_error *error) {
    (void)past;
    return store(engine, archive, error);
}

static bool view_height(const void *engine, clv_snapshot *snapshot, clv_error *error) {
    const automaton *ca = engine;
    clv_grid *surface = &snapshot->surface;
    clv_grid_free(surface);
    bool ok = clv_yard_has_ground(&ca->yard) ? clv_view_yard(&ca->yard, &ca->enclosure, surface, error)
              : ca->enclosure.length > 0     ? clv_channel_view(&ca->channel, surface, error)
                                             : clv_slump_view(&ca->slump, surface, error);
    surface->west += ca->enclosure.axis.x;
    surface->south += ca->enclosure.axis.y;
    return ok;
}

static bool view_ground(const void *engine, clv_ground_view *view, clv_error *error) {
    const automaton *ca = engine;
    return has_real_ground(ca) ? clv_yard_view(&ca->yard, view, error)
                               : clv_refuse(error, "there is no ground");
}

const clv_engine_type clv_ca_engine = {.check = clv_check_ca,
                                       .check_action = clv_check_ca_action,
                                       .create = create,
                                       .destroy = destroy,
                                       .time_step = time_step,
                                       .apply = apply,
                                       .advance = advance,
                                       .activity = activity,
                                       .save = save,
                                       .load = load,
                                       .view_height = view_height,
                                       .view_ground = view_ground};
