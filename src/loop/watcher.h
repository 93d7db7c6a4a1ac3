// Handles that report changes to a file or a directory, in the poll phase, until they are closed.
// A handle keeps its listener until it is freed, so a listener may close it. Loop thread only.

#ifndef GYRE_SRC_LOOP_WATCHER_H_
#define GYRE_SRC_LOOP_WATCHER_H_

#include <uv.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/any_invocable.h"
#include "src/base/uv_result.h"
#include "src/loop/handle.h"

namespace gyre::loop {

// `renamed` means that `name` came or went; otherwise its contents or attributes changed.
using FileEventListener = absl::AnyInvocable<void(int status, bool renamed, std::string_view name)>;

// Has the kernel report on `path` and, for a directory, on its own entries.
UvResult<Handle*> WatchEvents(Loop& loop, const std::string& path, FileEventListener listener);

// When stat fails, `status` is its code and `now` is all zeros.
using StatListener =
    absl::AnyInvocable<void(int status, const uv_stat_t& now, const uv_stat_t& before)>;

// Looks at `path` every `interval_ms` and reports when it differs.
UvResult<Handle*> PollStat(Loop& loop, const std::string& path, uint32_t interval_ms,
                           StatListener listener);

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_WATCHER_H_
