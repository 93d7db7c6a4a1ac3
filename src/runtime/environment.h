// A runtime's environment variables: the process's own, or a table apart from them. Runtimes may
// share one, so any thread may use it.

#ifndef GYRE_SRC_RUNTIME_ENVIRONMENT_H_
#define GYRE_SRC_RUNTIME_ENVIRONMENT_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gyre {

class Environment {
 public:
  static std::shared_ptr<Environment> OfProcess();
  static std::shared_ptr<Environment> NewEmpty();

  virtual ~Environment() = default;

  virtual std::optional<std::string> Get(const std::string& name) = 0;
  virtual void Set(const std::string& name, const std::string& value) = 0;
  virtual void Delete(const std::string& name) = 0;
  virtual std::vector<std::string> Names() = 0;
};

}  // namespace gyre

#endif  // GYRE_SRC_RUNTIME_ENVIRONMENT_H_
