// Facts about this process, and the calls that change it.

#include <ares.h>
#include <brotli/decode.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <nghttp2/nghttp2.h>
#include <openssl/crypto.h>
#include <sqlite3.h>
#include <unicode/ucal.h>
#include <unicode/uchar.h>
#include <unicode/ulocdata.h>
#include <unicode/uvernum.h>
#include <unistd.h>
#include <uv.h>
#include <v8-initialization.h>
#include <v8-statistics.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "src/base/version.h"
#include "src/bind/bind.h"
#include "src/modules/query_text.h"

namespace gyre {
namespace {

const char* NodeVersion() { return &kNodeVersion[0]; }

std::string BrotliVersion() {
  const uint32_t packed = BrotliDecoderVersion();
  return std::to_string(packed >> 24) + "." + std::to_string((packed >> 12) & 0xfff) + "." +
         std::to_string(packed & 0xfff);
}

std::vector<std::pair<const char*, std::string>> Versions() {
  return {{"node", kNodeVersion},
          {"gyre", kVersion},
          {"ares", ares_version(nullptr)},
          {"brotli", BrotliVersion()},
          {"icu", U_ICU_VERSION},
          {"modules", kModuleVersion},
          {"nghttp2", nghttp2_version(0)->version_str},
          {"openssl", OpenSSL_version(OPENSSL_VERSION_STRING)},
          {"sqlite", sqlite3_libversion()},
          {"unicode", U_UNICODE_VERSION},
          {"uv", uv_version_string()},
          {"v8", v8::V8::GetVersion()},
          {"zlib", zlibVersion()},
          {"zstd", ZSTD_versionString()},
          {"napi", "10"}};
}

// These two open ICU's data, so they are read only on demand.
const char* TimeZonesVersion() {
  UErrorCode status = U_ZERO_ERROR;
  return ucal_getTZDataVersion(&status);
}

std::string CldrVersion() {
  UErrorCode status = U_ZERO_ERROR;
  UVersionInfo version = {};
  ulocdata_getCLDRVersion(&version[0], &status);
  return std::to_string(version[0]) + "." + std::to_string(version[1]);
}

const char* LibcVersion() { return gnu_get_libc_version(); }

std::vector<std::string> SharedObjects() {
  std::vector<std::string> paths;
  auto add = [](dl_phdr_info* object, size_t /*size*/, void* paths) {
    if (*object->dlpi_name != '\0') {
      static_cast<std::vector<std::string>*>(paths)->emplace_back(object->dlpi_name);
    }
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

int Pid() { return getpid(); }
int ParentPid() { return getppid(); }

int ChangeDirectory(const std::string& directory) {
  return directory.find('\0') == std::string::npos ? uv_chdir(directory.c_str()) : UV_EINVAL;
}

std::string Title() {
  std::array<char, PATH_MAX + 1> title;
  return uv_get_process_title(title.data(), title.size()) == 0 ? title.data() : "gyre";
}

void SetTitle(const std::string& title) { uv_set_process_title(title.c_str()); }

std::vector<double> ResourceUsage(bool thread_only) {
  uv_rusage_t usage = {};
  std::ignore = thread_only ? uv_getrusage_thread(&usage) : uv_getrusage(&usage);
  auto microseconds = [](uv_timeval_t time) {
    return static_cast<uint64_t>((time.tv_sec * 1'000'000) + time.tv_usec);
  };
  const std::array values = {microseconds(usage.ru_utime),
                             microseconds(usage.ru_stime),
                             usage.ru_maxrss,
                             usage.ru_ixrss,
                             usage.ru_idrss,
                             usage.ru_isrss,
                             usage.ru_minflt,
                             usage.ru_majflt,
                             usage.ru_nswap,
                             usage.ru_inblock,
                             usage.ru_oublock,
                             usage.ru_msgsnd,
                             usage.ru_msgrcv,
                             usage.ru_nsignals,
                             usage.ru_nvcsw,
                             usage.ru_nivcsw};
  return {values.begin(), values.end()};
}

// Nearly all of V8's external memory is array buffers, and it does not count them apart.
std::vector<size_t> HeapUsage(v8::Isolate* isolate) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  return {heap.total_heap_size(), heap.used_heap_size(), heap.external_memory(),
          heap.external_memory()};
}

size_t ResidentBytes() {
  size_t bytes = 0;
  uv_resident_set_memory(&bytes);
  return bytes;
}

uint64_t ConstrainedMemory() { return uv_get_constrained_memory(); }
uint64_t AvailableMemory() { return uv_get_available_memory(); }

void Abort() {
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

std::vector<char*> NullTerminated(std::vector<Path>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (Path& word : words) pointers.push_back(word.text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns only on failure.
int Execve(const Path& program, std::vector<Path> arguments, std::vector<Path> environment) {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) fcntl(fd, F_SETFD, 0);
  execve(program.c_str(), NullTerminated(arguments).data(), NullTerminated(environment).data());
  return uv_translate_sys_error(errno);
}

constexpr Binding kFunctions[] = {
    Bind<&NodeVersion>("nodeVersion"),
    Bind<&Versions>("versions"),
    Bind<&TimeZonesVersion>("timeZonesVersion"),
    Bind<&CldrVersion>("cldrVersion"),
    Bind<&LibcVersion>("libcVersion"),
    Bind<&SharedObjects>("sharedObjects"),
    Bind<&Pid>("pid"),
    Bind<&ParentPid>("parentPid"),
    Bind<&QueryText<uv_exepath>>("execPath"),
    Bind<&QueryText<uv_cwd>>("cwd"),
    Bind<&ChangeDirectory>("chdir"),
    Bind<&Title>("title"),
    Bind<&SetTitle>("setTitle"),
    Bind<&ResourceUsage>("resourceUsage"),
    Bind<&HeapUsage>("heapUsage"),
    Bind<&ResidentBytes>("residentBytes"),
    Bind<&ConstrainedMemory>("constrainedMemory"),
    Bind<&AvailableMemory>("availableMemory"),
    Bind<&Abort>("abort"),
    Bind<&Execve>("execve"),
};
const Facility kProcess("process", kFunctions);

}  // namespace
}  // namespace gyre
