#include "support/support.h"

#include <string.h>

#include <stdlib.h>

#include "base/archive.h"

typedef struct first_form {
    uint32_t id;
    clv_vec3 place;
    double springs[2];
} first_form;

typedef struct later_form {
    double springs[3];
    bool wet;
    clv_vec3 position;
    uint32_t id;
} later_form;

static const clv_layout first_layout = CLV_LAYOUT(
    first_form, CLV_MEMBER(first_form, id), CLV_MEMBER(first_form, place), CLV_MEMBER(first_form, springs));
static const clv_layout later_layout =
    CLV_LAYOUT(later_form, CLV_MEMBER(later_form, springs), CLV_MEMBER_SINCE(2, "wet", later_form, wet),
               CLV_MEMBER_AS("place", later_form, position), CLV_MEMBER(later_form, id));

static clv_text first_file(void) {
    first_form items[] = {{7, {1, 2, 3}, {4, 5}}, {8, {-1, NAN, 0}, {0, 0}}};
    char *name = "grain";
    clv_archive archive = {0};
    clv_archive_chunk(&archive, "names", 2);
    clv_archive_string(&archive, "name", &name);
    clv_archive_chunk(&archive, "grains", 1);
    clv_archive_rows(&archive, "items", &first_layout, items, 2);
    assert_succeeds(clv_archive_seal(&archive, &error));
    return archive.bytes;
}

static clv_archive opened(clv_text bytes) {
    clv_archive archive;
    assert_succeeds(clv_archive_open(&bytes, &archive, &error));
    return archive;
}

TEST(a_struct_may_be_reordered_renamed_and_extended) {
    clv_archive archive = opened(first_file());
    later_form *items = NULL;
    size_t count = 0;
    assert_int_equal(clv_archive_chunk(&archive, "grains", 2), 1);
    assert_true(clv_archive_list(&archive, "items", &later_layout, &items, &count, NULL));
    assert_int_equal(count, 2);
    assert_true(items[0].id == 7 && items[0].position.z == 3 && items[0].springs[1] == 5);
    assert_true(items[0].springs[2] == 0 && !items[0].wet && items[1].id == 8 && isnan(items[1].position.y));
    free(items);
    clv_archive_free(&archive);
}

TEST(a_missing_column_is_refused_unless_the_chunk_predates_it) {
    const clv_layout layout =
        CLV_LAYOUT(later_form, CLV_MEMBER(later_form, springs), CLV_MEMBER_SINCE(1, "wet", later_form, wet),
                   CLV_MEMBER_AS("place", later_form, position), CLV_MEMBER(later_form, id));
    clv_archive archive = opened(first_file());
    later_form items[2];
    clv_archive_chunk(&archive, "grains", 2);
    clv_archive_rows(&archive, "items", &layout, items, 2);
    assert_refuses(clv_archive_check(&archive, &error), "lacks a column, 'wet'");
    clv_archive_free(&archive);
}

TEST(a_retired_column_is_skipped_and_not_written) {
    const clv_layout layout = CLV_LAYOUT(first_form, CLV_MEMBER(first_form, id), CLV_RETIRED_MEMBER("place"),
                                         CLV_MEMBER(first_form, springs));
    clv_archive archive = opened(first_file()), again = {0};
    first_form items[2] = {0};
    clv_archive_chunk(&archive, "grains", 2);
    assert_true(clv_archive_rows(&archive, "items", &layout, items, 2));
    assert_true(items[0].id == 7 && items[0].place.z == 0 && items[0].springs[1] == 5);
    clv_archive_chunk(&again, "grains", 2);
    assert_true(clv_archive_rows(&again, "items", &layout, items, 2));
    assert_null(memmem(again.bytes.bytes, again.bytes.length, "place", 5));
    clv_archive_free(&archive);
    clv_archive_free(&again);
}

TEST(what_a_later_version_wrote_is_refused) {
    clv_archive archive = opened(first_file());
    assert_int_equal(clv_archive_chunk(&archive, "names", 1), 0);
    assert_refuses(clv_archive_check(&archive, &error), "a later Colluvia");
    clv_archive_free(&archive);

    archive = opened(first_file());
    first_form items[2];
    clv_archive_chunk(&archive, "grains", 1);
    clv_archive_rows(&archive, "items", &(clv_layout)CLV_LAYOUT(first_form, CLV_MEMBER(first_form, id)),
                     items, 2);
    assert_refuses(clv_archive_check(&archive, &error), "does not know, 'place'");
    clv_archive_free(&archive);
}

TEST(every_cut_and_every_flipped_bit_is_noticed) {
    clv_text whole = first_file();
    for (size_t at = 0; at < whole.length; at++) {
        clv_archive archive;
        clv_text cut = {0};
        clv_text_append(&cut, whole.bytes, at);
        assert_refuses(clv_archive_open(&cut, &archive, &error), at == 0 ? "empty" : "cut short");
        for (int bit = 0; bit < 8; bit++) {
            clv_text flipped = {0};
            clv_text_append(&flipped, whole.bytes, at);
            clv_text_append(&flipped, &(char){(char)(whole.bytes[at] ^ (1 << bit))}, 1);
            clv_text_append(&flipped, whole.bytes + at + 1, whole.length - at - 1);
            assert_refuses(clv_archive_open(&flipped, &archive, &error), "the file is");
        }
    }
    clv_text_free(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_struct_may_be_reordered_renamed_and_extended),
        cmocka_unit_test(a_missing_column_is_refused_unless_the_chunk_predates_it),
        cmocka_unit_test(a_retired_column_is_skipped_and_not_written),
        cmocka_unit_test(what_a_later_version_wrote_is_refused),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
