#pragma once

#include "absl/time/time.h"
#include "program/servers.h"
#include "worker/pool.h"

namespace faultgrid {

// How often a pool's owner tends it.
inline constexpr absl::Duration kTendPeriod = absl::Milliseconds(100);

// A pool whose processes run this program's `worker` command.
WorkerPool MakePool(const Endpoint& coordinator, const PoolOptions& options);

int PoolSize(const PoolOptions& options);

}  // namespace faultgrid
