// Which test each line of a script is written in. Runners share `it('title', ...)` and
// `test('title', ...)`, so it goes by those and by the indentation, and knows no runner.

#ifndef GYRE_SRC_TRACE_TEST_TITLES_H_
#define GYRE_SRC_TRACE_TEST_TITLES_H_

#include <string_view>
#include <vector>

#include "src/trace/model.h"

namespace gyre::trace {

class TestTitles {
 public:
  TestTitles() = default;
  explicit TestTitles(std::string_view source);

  // Of the innermost test. Null outside any.
  Label At(int line, int column) const;

 private:
  struct Test {
    Label title;
    int first_line;
    int first_column;  // Just after the title.
    int last_line;
    size_t indent;
  };

  std::vector<Test> tests_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_TEST_TITLES_H_
