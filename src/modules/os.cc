// Facts about the machine and the user, from libuv.

#include <dlfcn.h>
#include <uv.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <tuple>
#include <vector>

#include "src/bind/bind.h"
#include "src/modules/named_constant.h"
#include "src/modules/query_text.h"

namespace gyre {
namespace {

UvResult<std::vector<std::string>> Uname() {
  uv_utsname_t name;
  if (const int status = uv_os_uname(&name); status < 0) return UvError{status};
  return std::vector<std::string>{name.sysname, name.release, name.version, name.machine};
}

// The size of memory, how much of it is free, and how many threads can run at once.
std::tuple<uint64_t, uint64_t, unsigned> Capacity() {
  return {uv_get_total_memory(), uv_get_free_memory(), uv_available_parallelism()};
}

UvResult<double> Uptime() {
  double seconds = 0;
  if (const int status = uv_uptime(&seconds); status < 0) return UvError{status};
  return seconds;
}

std::vector<double> LoadAverages() {
  std::vector<double> averages(3);
  uv_loadavg(averages.data());
  return averages;
}

// Model, speed in MHz, and milliseconds spent in each mode.
std::vector<std::tuple<std::string, int, std::vector<uint64_t>>> Cpus() {
  uv_cpu_info_t* cpus = nullptr;
  int count = 0;
  if (uv_cpu_info(&cpus, &count) < 0) return {};
  decltype(Cpus()) rows;
  for (const uv_cpu_info_t& cpu : std::span(cpus, count)) {
    const uv_cpu_times_s& times = cpu.cpu_times;
    rows.push_back(
        {cpu.model, cpu.speed, {times.user, times.nice, times.sys, times.idle, times.irq}});
  }
  uv_free_cpu_info(cpus, count);
  return rows;
}

std::string AddressText(int family, const sockaddr_in& ipv4, const sockaddr_in6& ipv6) {
  std::array<char, INET6_ADDRSTRLEN> text = {};
  if (family == AF_INET6) {
    uv_ip6_name(&ipv6, text.data(), text.size());
  } else {
    uv_ip4_name(&ipv4, text.data(), text.size());
  }
  return text.data();
}

// Name, address, netmask, hardware address, whether internal, and scope (-1 for IPv4).
using Interface =
    std::tuple<std::string, std::string, std::string, std::vector<uint8_t>, bool, int64_t>;

UvResult<std::vector<Interface>> Interfaces() {
  uv_interface_address_t* found = nullptr;
  int count = 0;
  if (const int status = uv_interface_addresses(&found, &count); status < 0) return UvError{status};
  std::vector<Interface> rows;
  for (const uv_interface_address_t& entry : std::span(found, count)) {
    const int family = entry.address.address4.sin_family;
    rows.emplace_back(entry.name,
                      AddressText(family, entry.address.address4, entry.address.address6),
                      AddressText(family, entry.netmask.netmask4, entry.netmask.netmask6),
                      std::vector<uint8_t>(std::begin(entry.phys_addr), std::end(entry.phys_addr)),
                      entry.is_internal != 0,
                      family == AF_INET6 ? int64_t{entry.address.address6.sin6_scope_id} : -1);
  }
  uv_free_interface_addresses(found, count);
  return rows;
}

// The texts are bytes, as the account database need not be UTF-8.
using Account = std::tuple<uint64_t, uint64_t, std::vector<std::vector<uint8_t>>>;

UvResult<Account> CurrentAccount() {
  uv_passwd_t entry;
  if (const int status = uv_os_get_passwd(&entry); status < 0) return UvError{status};
  Account account = {entry.uid, entry.gid, {}};
  for (const std::string_view text : {entry.username, entry.homedir, entry.shell}) {
    std::get<2>(account).emplace_back(text.begin(), text.end());
  }
  uv_os_free_passwd(&entry);
  return account;
}

// A status and a priority, which may itself be negative.
std::pair<int, int> GetPriority(int pid) {
  int priority = 0;
  const int status = uv_os_getpriority(pid, &priority);
  return {status, priority};
}

int SetPriority(int pid, int priority) { return uv_os_setpriority(pid, priority); }

// clang-format off
NamedConstants Errors() {
  return {
      GYRE_NAMED(E2BIG), GYRE_NAMED(EACCES), GYRE_NAMED(EADDRINUSE), GYRE_NAMED(EADDRNOTAVAIL),
      GYRE_NAMED(EAFNOSUPPORT), GYRE_NAMED(EAGAIN), GYRE_NAMED(EALREADY), GYRE_NAMED(EBADF),
      GYRE_NAMED(EBADMSG), GYRE_NAMED(EBUSY), GYRE_NAMED(ECANCELED), GYRE_NAMED(ECHILD),
      GYRE_NAMED(ECONNABORTED), GYRE_NAMED(ECONNREFUSED), GYRE_NAMED(ECONNRESET),
      GYRE_NAMED(EDEADLK), GYRE_NAMED(EDESTADDRREQ), GYRE_NAMED(EDOM), GYRE_NAMED(EDQUOT),
      GYRE_NAMED(EEXIST), GYRE_NAMED(EFAULT), GYRE_NAMED(EFBIG), GYRE_NAMED(EHOSTUNREACH),
      GYRE_NAMED(EIDRM), GYRE_NAMED(EILSEQ), GYRE_NAMED(EINPROGRESS), GYRE_NAMED(EINTR),
      GYRE_NAMED(EINVAL), GYRE_NAMED(EIO), GYRE_NAMED(EISCONN), GYRE_NAMED(EISDIR),
      GYRE_NAMED(ELOOP), GYRE_NAMED(EMFILE), GYRE_NAMED(EMLINK), GYRE_NAMED(EMSGSIZE),
      GYRE_NAMED(EMULTIHOP), GYRE_NAMED(ENAMETOOLONG), GYRE_NAMED(ENETDOWN), GYRE_NAMED(ENETRESET),
      GYRE_NAMED(ENETUNREACH), GYRE_NAMED(ENFILE), GYRE_NAMED(ENOBUFS), GYRE_NAMED(ENODATA),
      GYRE_NAMED(ENODEV), GYRE_NAMED(ENOENT), GYRE_NAMED(ENOEXEC), GYRE_NAMED(ENOLCK),
      GYRE_NAMED(ENOLINK), GYRE_NAMED(ENOMEM), GYRE_NAMED(ENOMSG), GYRE_NAMED(ENOPROTOOPT),
      GYRE_NAMED(ENOSPC), GYRE_NAMED(ENOSR), GYRE_NAMED(ENOSTR), GYRE_NAMED(ENOSYS),
      GYRE_NAMED(ENOTCONN), GYRE_NAMED(ENOTDIR), GYRE_NAMED(ENOTEMPTY), GYRE_NAMED(ENOTSOCK),
      GYRE_NAMED(ENOTSUP), GYRE_NAMED(ENOTTY), GYRE_NAMED(ENXIO), GYRE_NAMED(EOPNOTSUPP),
      GYRE_NAMED(EOVERFLOW), GYRE_NAMED(EPERM), GYRE_NAMED(EPIPE), GYRE_NAMED(EPROTO),
      GYRE_NAMED(EPROTONOSUPPORT), GYRE_NAMED(EPROTOTYPE), GYRE_NAMED(ERANGE), GYRE_NAMED(EROFS),
      GYRE_NAMED(ESPIPE), GYRE_NAMED(ESRCH), GYRE_NAMED(ESTALE), GYRE_NAMED(ETIME),
      GYRE_NAMED(ETIMEDOUT), GYRE_NAMED(ETXTBSY), GYRE_NAMED(EWOULDBLOCK), GYRE_NAMED(EXDEV)};
}

NamedConstants Signals() {
  return {
      GYRE_NAMED(SIGHUP), GYRE_NAMED(SIGINT), GYRE_NAMED(SIGQUIT), GYRE_NAMED(SIGILL),
      GYRE_NAMED(SIGTRAP), GYRE_NAMED(SIGABRT), GYRE_NAMED(SIGIOT), GYRE_NAMED(SIGBUS),
      GYRE_NAMED(SIGFPE), GYRE_NAMED(SIGKILL), GYRE_NAMED(SIGUSR1), GYRE_NAMED(SIGSEGV),
      GYRE_NAMED(SIGUSR2), GYRE_NAMED(SIGPIPE), GYRE_NAMED(SIGALRM), GYRE_NAMED(SIGTERM),
      GYRE_NAMED(SIGCHLD), GYRE_NAMED(SIGSTKFLT), GYRE_NAMED(SIGCONT), GYRE_NAMED(SIGSTOP),
      GYRE_NAMED(SIGTSTP), GYRE_NAMED(SIGTTIN), GYRE_NAMED(SIGTTOU), GYRE_NAMED(SIGURG),
      GYRE_NAMED(SIGXCPU), GYRE_NAMED(SIGXFSZ), GYRE_NAMED(SIGVTALRM), GYRE_NAMED(SIGPROF),
      GYRE_NAMED(SIGWINCH), GYRE_NAMED(SIGIO), GYRE_NAMED(SIGPOLL), GYRE_NAMED(SIGPWR),
      GYRE_NAMED(SIGSYS)};
}

NamedConstants LoaderFlags() {
  return {
      GYRE_NAMED(RTLD_LAZY), GYRE_NAMED(RTLD_NOW), GYRE_NAMED(RTLD_GLOBAL), GYRE_NAMED(RTLD_LOCAL),
      GYRE_NAMED(RTLD_DEEPBIND)};
}

NamedConstants LibuvConstants() {
  return {
      GYRE_NAMED(UV_PRIORITY_LOW), GYRE_NAMED(UV_PRIORITY_BELOW_NORMAL),
      GYRE_NAMED(UV_PRIORITY_NORMAL), GYRE_NAMED(UV_PRIORITY_ABOVE_NORMAL),
      GYRE_NAMED(UV_PRIORITY_HIGH), GYRE_NAMED(UV_PRIORITY_HIGHEST),
      GYRE_NAMED(UV_UDP_REUSEADDR)};
}
// clang-format on

constexpr Binding kFunctions[] = {
    Bind<&QueryText<uv_os_gethostname>>("hostname"),
    Bind<&QueryText<uv_os_homedir>>("homedir"),
    Bind<&Uname>("uname"),
    Bind<&Capacity>("capacity"),
    Bind<&Uptime>("uptime"),
    Bind<&LoadAverages>("loadAverages"),
    Bind<&Cpus>("cpus"),
    Bind<&Interfaces>("interfaces"),
    Bind<&CurrentAccount>("currentAccount"),
    Bind<&GetPriority>("getPriority"),
    Bind<&SetPriority>("setPriority"),
    Bind<&Errors>("errors"),
    Bind<&Signals>("signals"),
    Bind<&LoaderFlags>("loaderFlags"),
    Bind<&LibuvConstants>("libuvConstants"),
};
const Facility kOs("os", kFunctions);

}  // namespace
}  // namespace gyre
