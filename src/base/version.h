#ifndef GYRE_SRC_BASE_VERSION_H_
#define GYRE_SRC_BASE_VERSION_H_

namespace gyre {

inline constexpr char kVersion[] = "0.1.0";
// The release of Node.js whose behaviour gyre follows.
inline constexpr char kNodeVersion[] = "26.10.0";
// Its addon ABI. Packages read this while they choose between an addon and their fallback.
inline constexpr char kModuleVersion[] = "147";

}  // namespace gyre

#endif  // GYRE_SRC_BASE_VERSION_H_
