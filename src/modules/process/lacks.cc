// binding('lacks'): what any thread of this process asked for and gyre lacks. A package may catch
// that error and give a misleading one of its own, so a process that fails lists them.

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "src/bind/bind.h"

namespace gyre {
namespace {

constexpr size_t kMostListed = 10;

struct Lacks {
  std::mutex mutex;
  std::vector<std::string> messages;
};

// Never destroyed, since a worker may still run while the process exits.
Lacks& TheLacks() {
  static auto& lacks = *new Lacks();
  return lacks;
}

void Note(std::string message) {
  auto& [mutex, messages] = TheLacks();
  const std::scoped_lock lock(mutex);
  std::erase(messages, message);
  if (messages.size() == kMostListed) messages.erase(messages.begin());
  messages.push_back(std::move(message));
}

void ForgetThoseIn(const std::string& printed) {
  auto& [mutex, messages] = TheLacks();
  const std::scoped_lock lock(mutex);
  std::erase_if(messages, [&](const auto& each) { return printed.find(each) != printed.npos; });
}

std::vector<std::string> List() {
  auto& [mutex, messages] = TheLacks();
  const std::scoped_lock lock(mutex);
  return messages;
}

constexpr Binding kFunctions[] = {Bind<&Note>("note"), Bind<&ForgetThoseIn>("forgetThoseIn"),
                                  Bind<&List>("list")};
const Facility kLacks("lacks", kFunctions);

}  // namespace
}  // namespace gyre
