// A file that all the loops of a process tree add to. It grows in its middle: each write ends with
// the closing text, which the next one overwrites, so what is on disk is a whole document even if
// a process is killed outright. Each loop has an object of its own.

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
  // If another tree is writing to `path`, this process's id is put before the extension.
  static StatusOr<std::unique_ptr<TraceFile>> Create(const std::string& path,
                                                     std::string_view opening,
                                                     std::string_view closing);
  // Opens what address() gave, in any process. `name` is for messages.
  static StatusOr<std::unique_ptr<TraceFile>> Join(std::string_view address, std::string name,
                                                   std::string_view closing);
  TraceFile(int fd, std::string name, std::string_view closing);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  // It holds for as long as this object lasts.
  std::string address() const;
  // Puts each piece that this loop writes between the two.
  void Enclose(std::string before, std::string after);

  // A text is never split. A failure is reported once on stderr, and the rest is dropped.
  void Append(std::string_view text);
  void Flush();

  // Of all loops, when this one last wrote.
  size_t size() const { return size_ + buffer_.size(); }

 private:
  Status WriteAtEnd(std::string_view text);
  bool WriteAt(size_t offset, std::string_view text) const;

  const int fd_;
  const std::string name_;
  const std::string closing_;
  std::string before_;
  std::string after_;
  std::string buffer_;
  size_t size_ = 0;
  bool failed_ = false;
};

// A JSON string that is also safe inside a script element.
std::string Quoted(std::string_view text);
void AppendQuoted(std::string& json, std::string_view text);
// Microseconds as a JSON number.
std::string JsonTime(double time);

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_TRACE_FILE_H_
