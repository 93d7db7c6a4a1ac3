// Blocking work, done off the loop's thread or on the spot. A submitted job completes exactly
// once, in a poll phase, and is then destroyed on the loop's thread.

#ifndef GYRE_SRC_LOOP_JOB_H_
#define GYRE_SRC_LOOP_JOB_H_

#include <uv.h>

#include <string>
#include <utility>

#include "src/base/intrusive_list.h"
#include "src/loop/observer.h"

namespace gyre::loop {

// What a job does, for those who watch or reorder it.
struct Operation {
  const char* name = "";    // "fs.stat", "crypto.pbkdf2", "dns.lookup"
  std::string path = {};    // The file it reads or changes, if any.
  std::string source = {};  // The other file of a rename, copy or link.
  std::string host = {};    // The name or address that it looks up.
  int fd = -1;
  bool writes = false;  // Whether it changes `path` or `fd`.
};

class Job : public ListLink {
 public:
  explicit Job(Operation operation) : operation_(std::move(operation)) {}
  virtual ~Job() = default;

  // Does the next part of the work, on any thread, and returns whether more remains. Work that
  // others could see half done (open, write, close) takes one step for each such part.
  virtual bool Step() = 0;

  // Hands over the result, on the loop's thread. Not called for a job run with Loop::RunNow.
  virtual void Complete() {}

  const Operation& operation() const { return operation_; }
  // Before the first step.
  void ReplaceSource(std::string source) { operation_.source = std::move(source); }

  // The callback that Complete() will run.
  virtual CallbackId callback_id() const { return 0; }

 private:
  friend class World;

  Operation operation_;
  uv_work_t request_;
};

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_JOB_H_
