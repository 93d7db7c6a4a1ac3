// Tables of a C library's constants, which JavaScript receives as [name, value] pairs.

#ifndef GYRE_SRC_MODULES_NAMED_CONSTANT_H_
#define GYRE_SRC_MODULES_NAMED_CONSTANT_H_

#include <utility>
#include <vector>

namespace gyre {

using NamedConstants = std::vector<std::pair<const char*, double>>;

}  // namespace gyre

#define GYRE_NAMED(constant) {#constant, static_cast<double>(constant)}

#endif  // GYRE_SRC_MODULES_NAMED_CONSTANT_H_
