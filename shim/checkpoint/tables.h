/* What saving and loading share: the rows of the bodies, and the way between Bullet's types and state.h. */
#pragma once

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "shim/adapter/scene.h"
#include "shim/checkpoint/state.h"

namespace clv {

struct CheckpointMismatch : std::exception {
    explicit CheckpointMismatch(const char *found) : phrase(found) {}

    const char *phrase;
};

inline void require(bool holds, const char *phrase) {
    if (!holds) {
        throw CheckpointMismatch(phrase);
    }
}

/* Maps each body to its row in the checkpoint's tables, and back. */
class BodyIndex {
public:
    explicit BodyIndex(Scene &scene) : grain_count_(scene.grains.size()) {
        for (Body &grain : scene.grains) {
            bodies_.push_back(&grain);
        }
        for (Wall &wall : scene.walls) {
            bodies_.push_back(&wall);
        }
    }

    size_t size() const {
        return bodies_.size();
    }
    Body &operator[](size_t row) const {
        require(row < size(), "a body that does not exist");
        return *bodies_[row];
    }
    uint32_t row_of(const Body &body) const {
        const auto walls = bodies_.begin() + static_cast<ptrdiff_t>(grain_count_);
        return static_cast<uint32_t>(body.is_wall() ? std::find(walls, bodies_.end(), &body) - bodies_.begin()
                                                    : body.number);
    }

private:
    size_t grain_count_;
    std::vector<Body *> bodies_;
};

template <class Table, class Row> void fill(Table &table, const std::vector<Row> &rows) {
    table.rows = static_cast<Row *>(std::calloc(rows.size() + 1, sizeof(Row)));
    if (!table.rows) {
        throw std::bad_alloc();
    }
    table.count = rows.size();
    std::copy(rows.begin(), rows.end(), table.rows);
}

/* Hands out a table's rows in their order. */
template <class Row> class Reader {
public:
    Reader(const Row *rows, size_t count) : next_(rows), left_(count) {}

    const Row &next() {
        require(left_ > 0, "a table that ends too soon");
        left_--;
        return *next_++;
    }

private:
    const Row *next_;
    size_t left_;
};

inline void put(double *to, const btVector3 &vector) {
    std::copy_n(vector.m_floats, 3, to);
}

inline void put(double *to, const btMatrix3x3 &matrix) {
    put(to, matrix[0]);
    put(to + 3, matrix[1]);
    put(to + 6, matrix[2]);
}

inline void put(double *to, const btDbvtAabbMm &box) {
    put(to, box.Mins());
    put(to + 3, box.Maxs());
}

inline void put(clv_shim_pose &to, const btTransform &pose) {
    put(to.position, pose.getOrigin());
    put(to.basis, pose.getBasis());
}

inline btVector3 vector_at(const double *from) {
    return {from[0], from[1], from[2]};
}

inline btMatrix3x3 matrix_at(const double *from) {
    return {vector_at(from), vector_at(from + 3), vector_at(from + 6)};
}

inline btDbvtAabbMm box_at(const double *from) {
    return btDbvtAabbMm::FromMM(vector_at(from), vector_at(from + 3));
}

inline btTransform transform_of(const clv_shim_pose &pose) {
    constexpr double ROUNDING = 1e-6;
    const btTransform transform(matrix_at(pose.basis), vector_at(pose.position));
    require(btFabs(transform.getBasis().determinant() - 1) < ROUNDING &&
                transform.getOrigin().length2() < BT_LARGE_FLOAT,
            "a body without a pose");
    return transform;
}

} // namespace clv
