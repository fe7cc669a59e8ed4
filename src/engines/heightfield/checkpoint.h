/* The column's parts in a checkpoint. See base/archive.h. */
#pragma once

#include "engines/heightfield/channel.h"
#include "engines/heightfield/enclosure.h"
#include "engines/heightfield/slump.h"

bool clv_archive_enclosure(clv_archive *archive, clv_enclosure *enclosure);
bool clv_archive_slump(clv_archive *archive, clv_slump *slump, int threads);
bool clv_archive_channel(clv_archive *archive, clv_channel *channel);
