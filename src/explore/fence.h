// Limits the side effects that a search repeats hundreds of times. It guards against accidents, not
// against a program that means harm: children, for one, are not confined.

#ifndef GYRE_SRC_EXPLORE_FENCE_H_
#define GYRE_SRC_EXPLORE_FENCE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "src/loop/job.h"

namespace gyre::explore {

// The files that an operation touches, as absolute paths.
struct Footprint {
  static Footprint Of(const loop::Operation& operation);

  std::string path;
  std::string source;
  // A pipe or a terminal, where a call may block until someone else acts.
  bool may_block = false;
};

class Fence {
 public:
  enum class Reach : uint8_t { kPrivate, kWorkingDirectory, kBeyond };

  Fence(const std::string& working_directory, const std::string& private_folder);

  // How far a change to that file is felt.
  Reach ReachOf(const std::string& path, std::string_view operation) const;

  // By its name alone.
  bool IsPrivate(const std::string& path) const;

 private:
  std::filesystem::path private_folder_;
  std::filesystem::path working_directory_;
};

bool IsLoopback(std::string_view address);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_FENCE_H_
