/* Which keys are unused in a whole run set. Each case is planned alone, so a key that one plan calls unused
 * may still be used by another engine or at another point. */
#pragma once

#include "study/sweep/run_set.h"

/* Adds the key of each message of CLV_TOPIC_UNUSED_KEY. */
void clv_list_unused_keys(const clv_notes *messages, clv_notes *keys);

/* Copies the messages, without those that call a key unused which some case uses. */
void clv_copy_true_of_run_set(const clv_run_set *set, const clv_notes *messages, clv_notes *copy);

/* Warns of each varied key whose values all gave the same final state. */
void clv_warn_of_flat_keys(const clv_run_set *set, clv_notes *warnings);
