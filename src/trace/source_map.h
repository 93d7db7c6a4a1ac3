// Finds a generated script's places in its sources. It runs no JavaScript and does not go through
// the loop's world, so that reading a map cannot change the program's run.

#ifndef GYRE_SRC_TRACE_SOURCE_MAP_H_
#define GYRE_SRC_TRACE_SOURCE_MAP_H_

#include <v8-isolate.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gyre::trace {

// A file URL's path. Anything else is returned as it is.
std::string PathOf(std::string_view name);

class SourceMap {
 public:
  struct Source {
    std::string path;
    std::optional<std::string> content;
  };
  // Lines and columns count from 1.
  struct Position {
    const Source* source;
    int line;
    int column;
  };

  // Empty if it cannot be read. The script's own lines are then the best there is.
  static std::optional<SourceMap> Read(v8::Isolate* isolate, std::string_view script,
                                       std::string_view url);

  std::optional<Position> Find(int line, int column) const;

 private:
  struct Segment {
    int column;
    int source;
    int source_line;
    int source_column;
  };

  bool Decode(std::string_view mappings);

  std::vector<Source> sources_;
  std::vector<std::vector<Segment>> lines_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_SOURCE_MAP_H_
