/* What code may learn of a note or an error without reading its text. */
#include "support/support.h"

#include "base/file.h"

TEST(a_subject_stays_with_its_note_through_a_copy_and_a_removal) {
    clv_notes notes = {0}, copy = {0};
    clv_notes_add(&notes, "gravity has no effect, says a note without a subject");
    clv_notes_add_about(&notes, &(clv_subject){.topic = CLV_TOPIC_MIXED_UNITS}, "mixed");
    clv_note_no_effect(&notes, "dem.spheres", " on %d hulls", 3);
    clv_notes_add(&notes, "last");
    clv_copy_notes(&notes, &copy);
    clv_notes_remove(&copy, CLV_TOPIC_MIXED_UNITS);

    assert_int_equal(copy.count, 3);
    assert_int_equal(clv_notes_subject(&copy, 0)->topic, CLV_TOPIC_OTHER);
    assert_string_equal(copy.items[1], "dem.spheres has no effect on 3 hulls");
    assert_int_equal(clv_notes_subject(&copy, 1)->topic, CLV_TOPIC_UNUSED_KEY);
    assert_string_equal(clv_notes_subject(&copy, 1)->key, "dem.spheres");
    assert_string_equal(copy.items[2], "last");
    assert_int_equal(clv_notes_subject(&copy, 2)->topic, CLV_TOPIC_OTHER);
    clv_notes_free(&notes);
    clv_notes_free(&copy);
}

TEST(only_a_place_at_the_start_is_left_out_of_the_reason) {
    clv_error error;
    assert_false(clv_refuse_in("a:1.csv", 12, &error, "%d cells", 3));
    assert_string_equal(error.message, "a:1.csv:12: 3 cells");
    assert_string_equal(clv_error_reason(&error), "3 cells");
    assert_int_equal(error.line, 12);

    clv_error_prefix(&error, "--cases: ");
    assert_string_equal(clv_error_reason(&error), "--cases: a:1.csv:12: 3 cells");
    assert_int_equal(error.line, 0);
}

TEST(a_folder_that_cannot_be_made_is_blamed_on_the_system) {
    clv_error error;
    assert_false(clv_make_folder(SOURCE_DIR "/README.md/folder", &error));
    clv_error_prefix(&error, "seed 1: ");
    assert_int_equal(error.cause, CLV_CAUSE_SYSTEM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subject_stays_with_its_note_through_a_copy_and_a_removal),
        cmocka_unit_test(only_a_place_at_the_start_is_left_out_of_the_reason),
        cmocka_unit_test(a_folder_that_cannot_be_made_is_blamed_on_the_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
