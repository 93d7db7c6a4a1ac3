// What hears of changes to a file or a directory, in the poll phase, until its handle is closed.
// A handle keeps its listener until it is freed, so a listener may close it. Loop thread only.

#ifndef GYRE_SRC_LOOP_WATCHER_H_
#define GYRE_SRC_LOOP_WATCHER_H_

#include <uv.h>

#include <string_view>

#include "absl/functional/any_invocable.h"

namespace gyre::loop {

// `renamed` means that `name` came or went; otherwise its contents or attributes changed.
using FileEventListener = absl::AnyInvocable<void(int status, bool renamed, std::string_view name)>;

// When stat fails, `status` is its code and `now` is all zeros.
using StatListener =
    absl::AnyInvocable<void(int status, const uv_stat_t& now, const uv_stat_t& before)>;

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_WATCHER_H_
