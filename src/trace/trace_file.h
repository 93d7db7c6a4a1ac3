// A file that grows in its middle. Each write ends with the closing text, which the next one
// overwrites, so what is on disk is a whole document even if the process is killed outright.

#ifndef GYRE_SRC_TRACE_TRACE_FILE_H_
#define GYRE_SRC_TRACE_TRACE_FILE_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "src/base/status.h"

namespace gyre::trace {

class TraceFile {
 public:
  // If another process is writing to `path`, as a parent does whose flags were inherited, this
  // one's id is put before the extension.
  static StatusOr<std::unique_ptr<TraceFile>> Create(const std::string& path,
                                                     std::string_view opening,
                                                     std::string_view closing);
  TraceFile(int fd, std::string path, std::string_view closing);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  // A failure is reported once on stderr, and the rest of the trace is dropped.
  void Append(std::string_view text);
  void Flush();

  size_t size() const { return written_ + buffer_.size(); }

 private:
  Status WriteBuffer();
  bool WriteAtEnd(std::string_view text) const;

  const int fd_;
  const std::string path_;
  const std::string closing_;
  std::string buffer_;
  size_t written_ = 0;
  bool failed_ = false;
};

// A JSON string that is also safe inside a script element.
std::string Quoted(std::string_view text);
// Microseconds as a JSON number.
std::string JsonTime(double time);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_TRACE_FILE_H_
