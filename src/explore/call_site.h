// Where in the program the running JavaScript was called from, and whose work it is: the user's, or
// that of the test runner around it. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_CALL_SITE_H_
#define GYRE_SRC_EXPLORE_CALL_SITE_H_

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

namespace v8 {
class StackFrame;
}  // namespace v8

namespace gyre::explore {

// The journal holds the numbers.
enum class Owner : uint8_t { kRunner = 0, kCalledByUser = 1, kUser = 2 };

struct CallSite {
  Owner owner = Owner::kCalledByUser;
  // "file:line" of the nearest frame in the user's own files, and in a package. A script that has
  // a source map adds ":column".
  std::string own_place;
  std::string package_place;
  // The user's script that is furthest from the top of the stack.
  std::string outermost_script;
  // Whether the nearest caller is the runner, or gyre's loader of modules.
  bool is_machinery = false;
};

class CallSites {
 public:
  // From now on, tells a runner from the user. The runner is every package that is loaded before
  // any of the user's scripts, and gyre's own test runner.
  void Focus() { focuses_ = true; }
  bool focuses() const { return focuses_; }
  bool has_own_code() const { return !first_own_script_.empty(); }
  const std::string& first_own_script() const { return first_own_script_; }

  void NoteScript(std::string_view script, bool has_source_map);
  CallSite Locate() const;
  std::string Place(std::string_view script, int line, int column) const;

 private:
  struct Script {
    enum class Kind : uint8_t { kOwn, kPackage, kMachinery, kLibrary };
    std::string name;
    Kind kind;
  };

  const Script& ScriptOf(const v8::StackFrame& frame) const;
  bool IsMachinery(std::string_view script) const;

  bool focuses_ = false;
  std::string first_own_script_;
  std::set<std::string, std::less<>> runner_packages_;
  std::set<std::string, std::less<>> mapped_scripts_;
  mutable std::unordered_map<int, Script> scripts_by_id_;
};

// Whether a script is neither gyre's nor a package's.
bool IsProgramsOwn(std::string_view script);

// Whether the innermost JavaScript function is gyre's own code, and whether its caller is.
bool IsInLibrary();
bool CalledByLibrary();

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_CALL_SITE_H_
