// User and group ids, and the file mode mask.

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>
#include <vector>

#include "src/bind/bind.h"

namespace gyre {
namespace {

int ToStatus(int result) { return result == 0 ? 0 : uv_translate_sys_error(errno); }

template <auto Get>
uint32_t GetId() {
  return Get();
}

template <auto Set>
int SetId(uint32_t id) {
  return ToStatus(Set(id));
}

std::optional<uint32_t> UserId(const std::string& name) {
  const passwd* user = getpwnam(name.c_str());
  return user != nullptr ? std::optional(user->pw_uid) : std::nullopt;
}

std::optional<std::string> UserName(uint32_t id) {
  const passwd* user = getpwuid(id);
  return user != nullptr ? std::optional<std::string>(user->pw_name) : std::nullopt;
}

std::optional<uint32_t> GroupId(const std::string& name) {
  const group* found = getgrnam(name.c_str());
  return found != nullptr ? std::optional(found->gr_gid) : std::nullopt;
}

std::vector<gid_t> GetGroups() {
  std::vector<gid_t> groups(std::max(0, getgroups(0, nullptr)));
  groups.resize(std::max(0, getgroups(static_cast<int>(groups.size()), groups.data())));
  return groups;
}

int SetGroups(const std::vector<gid_t>& groups) {
  return ToStatus(setgroups(groups.size(), groups.data()));
}

int InitGroups(const std::string& user, uint32_t extra_group) {
  return ToStatus(initgroups(user.c_str(), extra_group));
}

uint32_t Umask(uint32_t mask) { return umask(mask); }

constexpr Binding kFunctions[] = {
    Bind<&GetId<getuid>>("getuid"), Bind<&GetId<geteuid>>("geteuid"),
    Bind<&GetId<getgid>>("getgid"), Bind<&GetId<getegid>>("getegid"),
    Bind<&SetId<setuid>>("setuid"), Bind<&SetId<seteuid>>("seteuid"),
    Bind<&SetId<setgid>>("setgid"), Bind<&SetId<setegid>>("setegid"),
    Bind<&UserId>("userId"),        Bind<&UserName>("userName"),
    Bind<&GroupId>("groupId"),      Bind<&GetGroups>("getgroups"),
    Bind<&SetGroups>("setgroups"),  Bind<&InitGroups>("initgroups"),
    Bind<&Umask>("umask"),
};
const Facility kCredentials("credentials", kFunctions);

}  // namespace
}  // namespace gyre
