// fs.watch and fs.watchFile under simulation. The arguments are as in loop::Devices.

#ifndef GYRE_SRC_EXPLORE_WATCHERS_H_
#define GYRE_SRC_EXPLORE_WATCHERS_H_

#include <cstdint>
#include <string>

#include "src/explore/outside.h"
#include "src/loop/devices.h"

namespace gyre::explore {

UvResult<loop::Handle*> WatchEvents(Outside& outside, loop::Loop& loop, const std::string& path,
                                    loop::FileEventListener listener);

loop::Handle* PollStat(Director& director, loop::Loop& loop, const std::string& path,
                       uint32_t interval_ms, loop::StatListener listener);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_WATCHERS_H_
