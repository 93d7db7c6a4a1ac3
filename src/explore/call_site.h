// Where in the program the running JavaScript was called from.

#ifndef GYRE_SRC_EXPLORE_CALL_SITE_H_
#define GYRE_SRC_EXPLORE_CALL_SITE_H_

#include <string>
#include <string_view>

namespace gyre::explore {

// "file:line" of the nearest frame in the program's own files, or else in its packages. Empty if
// only gyre's code is on the stack.
std::string CallSite();

// Whether a script is neither gyre's nor a package's.
bool IsProgramsOwn(std::string_view script);

// Whether the caller of the innermost JavaScript function is gyre's own code.
bool CalledByLibrary();

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_CALL_SITE_H_
