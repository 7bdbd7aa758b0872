/* What each kind of lane takes from the store, asks of the plugin, and records afterwards. */
#pragma once

#include "runtime/lane.h"

const LaneType *lane_type(LaneKind kind);
