/* The point nearest to the origin in the convex hull of up to four corners, which is the step of GJK. */
#pragma once

#include <LinearMath/btVector3.h>

namespace clv {

class SimplexSolver {
public:
    struct Corner {
        btVector3 on_a, offset; /* a vertex of a, and its offset from one of b */
        int a, b;               /* their indices */
    };

    Corner corners[4];
    int count = 0;

    /* Keeps only the corners that span the nearest point, and returns it. Four corners must have a volume,
     * and the last must be among those kept. If they hold the origin, all four are left. */
    btVector3 reduce() {
        const Span span = count == 1   ? corner(0)
                          : count == 2 ? segment(0, 1)
                          : count == 3 ? triangle(0, 1, 2)
                                       : tetrahedron();
        if (span.count > 0) {
            count = span.count;
            for (int i = 0; i < count; i++) {
                if (span.corners[i] != i) {
                    corners[i] = corners[span.corners[i]];
                }
                weights_[i] = span.weights[i];
            }
        }
        return span.point;
    }

    /* Where on a the nearest point lies. */
    btVector3 on_a() const {
        btVector3 sum = corners[0].on_a * weights_[0];
        for (int i = 1; i < count; i++) {
            sum += corners[i].on_a * weights_[i];
        }
        return sum;
    }

private:
    struct Span {
        btVector3 point;
        int count, corners[3]; /* in rising order */
        double weights[3];
    };

    static void keep_nearer(Span &best, const Span &other) {
        if (best.count == 0 || other.point.length2() < best.point.length2()) {
            best = other;
        }
    }

    Span corner(int i) const {
        return {corners[i].offset, 1, {i, 0, 0}, {1, 0, 0}};
    }

    Span segment(int i, int j) const {
        const btVector3 &start = corners[i].offset;
        const btVector3 along = corners[j].offset - start;
        const double ahead = -start.dot(along);
        const double squared = along.length2();
        if (ahead <= 0 || ahead >= squared) {
            return corner(ahead <= 0 ? i : j);
        }
        const double share = ahead / squared;
        return {start + along * share, 2, {i, j, 0}, {1 - share, share, 0}};
    }

    /* Each weight is the area that the origin's foot makes with the opposite side. Where one is not positive,
     * the nearest point may lie on that side. */
    Span triangle(int i, int j, int k) const {
        const btVector3 &start = corners[i].offset;
        const btVector3 second = corners[j].offset - start;
        const btVector3 third = corners[k].offset - start;
        const btVector3 normal = second.cross(third);
        const btVector3 aside = start.cross(normal);
        const double whole = normal.length2();
        const bool is_line = whole <= COLLINEAR * second.length2() * third.length2();
        const double of_j = third.dot(aside);
        const double of_k = -second.dot(aside);
        const double of_i = whole - of_j - of_k;
        Span best = {{0, 0, 0}, 0, {}, {}};
        if (is_line || of_i <= 0) {
            keep_nearer(best, segment(j, k));
        }
        if (is_line || of_j <= 0) {
            keep_nearer(best, segment(i, k));
        }
        if (is_line || of_k <= 0) {
            keep_nearer(best, segment(i, j));
        }
        if (best.count > 0) {
            return best;
        }
        const double scale = 1 / whole;
        return {
            normal * (normal.dot(start) * scale), 3, {i, j, k}, {of_i * scale, of_j * scale, of_k * scale}};
    }

    Span tetrahedron() const {
        constexpr int FACES[3][3] = {
            {0, 1, 2}, {0, 2, 1}, {1, 2, 0}}; /* two corners beside the last, and the other */
        const btVector3 &apex = corners[3].offset;
        Span best = {{0, 0, 0}, 0, {}, {}};
        for (const auto &[i, j, other] : FACES) {
            const btVector3 normal = (corners[i].offset - apex).cross(corners[j].offset - apex);
            if (normal.dot(apex) * normal.dot(corners[other].offset - apex) >= 0) {
                keep_nearer(best, triangle(i, j, 3));
            }
        }
        return best;
    }

    static constexpr double COLLINEAR =
        1e-18; /* the squared sine between two sides that rounding would swamp */

    double weights_[3];
};

} // namespace clv
