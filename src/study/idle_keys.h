/* Which keys are idle in a whole batch. Each case is planned alone, so a key that one plan calls idle may
 * still be used by another engine or at another point. */
#pragma once

#include "study/batch.h"

/* Adds the key of each message of CLV_TOPIC_UNUSED_KEY. */
void clv_list_idle_keys(const clv_notes *messages, clv_notes *keys);

/* Copies the messages, without those that call a key idle which some case uses. */
void clv_copy_true_of_batch(const clv_batch *batch, const clv_notes *messages, clv_notes *copy);

/* Warns of each varied key whose values all gave the same final state. */
void clv_warn_of_flat_keys(const clv_batch *batch, clv_notes *warnings);
