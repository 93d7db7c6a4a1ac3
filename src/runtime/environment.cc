#include "src/runtime/environment.h"

#include <unistd.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>

namespace gyre {
namespace {

class ProcessEnvironment final : public Environment {
 public:
  std::optional<std::string> Get(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }

  void Set(const std::string& name, const std::string& value) override {
    const std::scoped_lock lock(mutex_);
    setenv(name.c_str(), value.c_str(), 1);
  }

  void Delete(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    unsetenv(name.c_str());
  }

  std::vector<std::string> Names() override {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view pair = *entry;
      const size_t equals = pair.find('=');
      if (equals != std::string_view::npos) names.emplace_back(pair.substr(0, equals));
    }
    return names;
  }

 private:
  std::mutex mutex_;
};

class TableEnvironment final : public Environment {
 public:
  std::optional<std::string> Get(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    const auto found = table_.find(name);
    return found != table_.end() ? std::optional(found->second) : std::nullopt;
  }

  void Set(const std::string& name, const std::string& value) override {
    const std::scoped_lock lock(mutex_);
    if (!name.empty()) table_[name] = value;
  }

  void Delete(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    table_.erase(name);
  }

  std::vector<std::string> Names() override {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> names;
    names.reserve(table_.size());
    for (const auto& [name, value] : table_) names.push_back(name);
    return names;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> table_;
};

}  // namespace

std::shared_ptr<Environment> Environment::OfProcess() {
  static const auto environment = std::make_shared<ProcessEnvironment>();
  return environment;
}

std::shared_ptr<Environment> Environment::NewEmpty() {
  return std::make_shared<TableEnvironment>();
}

}  // namespace gyre
