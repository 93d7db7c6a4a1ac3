// The names and messages of libuv's error codes.

#include <uv.h>

#include <array>
#include <string>
#include <tuple>
#include <vector>

#include "src/bind/bind.h"

namespace gyre {
namespace {

constexpr size_t kLongestText = 128;

std::string Name(int code) {
  std::array<char, kLongestText> text;
  return uv_err_name_r(code, text.data(), text.size());
}

std::string Message(int code) {
  std::array<char, kLongestText> text;
  return uv_strerror_r(code, text.data(), text.size());
}

std::vector<std::tuple<int, const char*, const char*>> All() {
#define GYRE_ROW(name, message) {UV_##name, #name, message},
  return {UV_ERRNO_MAP(GYRE_ROW)};
#undef GYRE_ROW
}

constexpr Binding kFunctions[] = {Bind<&Name>("name"), Bind<&Message>("message"),
                                  Bind<&All>("all")};
const Facility kSystemErrors("systemErrors", kFunctions);

}  // namespace
}  // namespace gyre
