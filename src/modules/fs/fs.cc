// binding('fs'). Each function is one job, run at once or, given a callback, on the thread pool.
// The job's description holds its paths and its descriptor, and the work reads them from there.

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/bind/bind.h"
#include "src/loop/file_clock.h"
#include "src/loop/loop.h"
#include "src/modules/fs/constants.h"
#include "src/modules/fs/directory.h"
#include "src/modules/fs/request.h"
#include "src/modules/fs/values.h"
#include "src/modules/fs/whole_file.h"
#include "src/modules/pool.h"
#include "src/modules/threads/owned_files.h"

namespace gyre::fs {
namespace {

using bind::MaybeValue;
using loop::Operation;
using Done = std::optional<Callback>;

// A job's name as a template argument.
template <size_t Size>
struct JobName {
  // NOLINTNEXTLINE(google-explicit-constructor): written as a string literal.
  constexpr JobName(const char (&literal)[Size]) { std::ranges::copy(literal, text); }
  char text[Size];
};

constexpr bool kReads = false;
constexpr bool kWrites = true;

Operation On(const char* name, Path path, bool writes) {
  return {.name = name, .path = std::move(path.text), .writes = writes};
}
Operation On(const char* name, int fd, bool writes) {
  return {.name = name, .fd = fd, .writes = writes};
}

template <typename File>
auto FileOf(const Operation& operation) {
  if constexpr (std::same_as<File, Path>)
    return operation.path.c_str();
  else
    return operation.fd;
}

bool Changes(int open_flags) { return (open_flags & (O_CREAT | O_TRUNC)) != 0; }

// A libuv function that takes a path or a descriptor, then plain values, and gives a status.
template <JobName kName, auto kFunction, bool kChanges, typename File, typename... Args>
MaybeValue Plain(Runtime& runtime, File file, Args... args, Done done) {
  return Perform(
      runtime, On(kName.text, std::move(file), kChanges), std::move(done),
      [args...](const Operation& op) { return Status(kFunction, FileOf<File>(op), args...); });
}

// One that makes the name `to` out of `from`.
template <JobName kName, auto kFunction, typename... Args>
MaybeValue FromTo(Runtime& runtime, Path from, Path to, Args... args, Done done) {
  Operation operation = On(kName.text, std::move(to), kWrites);
  operation.source = std::move(from.text);
  return Perform(runtime, std::move(operation), std::move(done), [args...](const Operation& op) {
    return Status(kFunction, op.source.c_str(), op.path.c_str(), args...);
  });
}

// uv_fs_symlink's flags matter only on Windows.
int MakeSymlink(uv_loop_t* loop, uv_fs_t* request, const char* target, const char* path,
                uv_fs_cb callback) {
  return uv_fs_symlink(loop, request, target, path, 0, callback);
}

MaybeValue Open(Runtime& runtime, Path path, int flags, uint32_t mode, Done done) {
  return Perform(runtime, On("fs.open", std::move(path), Changes(flags)), std::move(done),
                 [flags, mode, owner = threads::OwnedFiles::Of(runtime)](const Operation& op) {
                   const int fd =
                       Status(uv_fs_open, op.path.c_str(), flags, static_cast<int>(mode));
                   return owner != nullptr ? owner->Add(fd) : fd;
                 });
}

// Reading and writing.

uv_buf_t ToUvBuffer(Bytes bytes) {
  return {.base = reinterpret_cast<char*>(bytes.data()), .len = bytes.size()};
}

template <bool kChanges>
int64_t Transfer(int fd, const uv_buf_t* buffers, size_t count, int64_t position) {
  return Run(kChanges ? uv_fs_write : uv_fs_read, fd, buffers, static_cast<unsigned>(count),
             position);
}

template <JobName kName, bool kChanges>
MaybeValue TransferRange(Runtime& runtime, int fd, HeldBytes view, size_t offset, size_t length,
                         int64_t position, Done done) {
  // The caller has checked the range, but a getter may have shrunk the buffer since.
  offset = std::min(offset, view.bytes.size());
  view.bytes = view.bytes.subspan(offset, std::min(length, view.bytes.size() - offset));
  if constexpr (kChanges) {
    const uv_buf_t written = ToUvBuffer(view.bytes);
    runtime.loop().NoteWriting(fd, {written.base, written.len});
  }
  return Perform(runtime, On(kName.text, fd, kChanges), std::move(done),
                 [view = std::move(view), position](const Operation& op) {
                   const uv_buf_t buffer = ToUvBuffer(view.bytes);
                   return Transfer<kChanges>(op.fd, &buffer, 1, position);
                 });
}

template <JobName kName, bool kChanges>
MaybeValue TransferViews(Runtime& runtime, int fd, std::vector<HeldBytes> views, int64_t position,
                         Done done) {
  return Perform(runtime, On(kName.text, fd, kChanges), std::move(done),
                 [views = std::move(views), position](const Operation& op) {
                   std::vector<uv_buf_t> buffers;
                   buffers.reserve(views.size());
                   for (const HeldBytes& view : views) buffers.push_back(ToUvBuffer(view.bytes));
                   return Transfer<kChanges>(op.fd, buffers.data(), buffers.size(), position);
                 });
}

MaybeValue WriteText(Runtime& runtime, int fd, std::string text, int64_t position, Done done) {
  runtime.loop().NoteWriting(fd, text);
  return Perform(runtime, On("fs.write", fd, kWrites), std::move(done),
                 [text = std::move(text), position](const Operation& op) mutable {
                   const uv_buf_t buffer = {.base = text.data(), .len = text.size()};
                   return Transfer<kWrites>(op.fd, &buffer, 1, position);
                 });
}

MaybeValue ReadFile(Runtime& runtime, Path path, int flags, bool as_text, size_t size_limit,
                    Done done) {
  return Perform(runtime, On("fs.readFile", std::move(path), Changes(flags)), std::move(done),
                 WholeFileRead(runtime.isolate(), flags, as_text, size_limit));
}

MaybeValue WriteFile(Runtime& runtime, Path path, int flags, uint32_t mode, Data data, Done done) {
  const char* name = (flags & O_APPEND) != 0 ? "fs.appendFile" : "fs.writeFile";
  return Perform(runtime, On(name, std::move(path), kWrites), std::move(done),
                 WholeFileWrite(runtime.isolate(), flags, static_cast<int>(mode), std::move(data)));
}

// Looking.

// Runs a libuv function and, if it succeeds, gives what `take` makes of the request.
template <auto kFunction, typename File, typename Take>
MaybeValue Query(Runtime& runtime, const char* name, File file, Done done, Take take) {
  using Value = UvResult<std::invoke_result_t<Take, const Request&>>;
  return Perform(runtime, On(name, std::move(file), kReads), std::move(done),
                 [take](const Operation& op) -> Value {
                   Request request;
                   const int64_t status = request.Run(kFunction, FileOf<File>(op));
                   if (status < 0) return UvError{static_cast<int>(status)};
                   return take(request);
                 });
}

template <JobName kName, auto kFunction, typename File>
MaybeValue Stat(Runtime& runtime, File file, bool bigint, Done done) {
  return Query<kFunction>(
      runtime, kName.text, std::move(file), std::move(done),
      [bigint, clock = runtime.State<loop::FileClock*>()](const Request& request) {
        return FieldsOf(clock != nullptr ? clock->Translate(request.stat()) : request.stat(),
                        bigint);
      });
}

MaybeValue ModeOf(Runtime& runtime, Path path, Done done) {
  return Query<uv_fs_stat>(runtime, "fs.stat", std::move(path), std::move(done),
                           [](const Request& request) { return request.stat().st_mode; });
}

MaybeValue StatFs(Runtime& runtime, Path path, bool bigint, Done done) {
  auto take = [bigint](const Request& request) {
    constexpr size_t kCount = 8;
    const auto& info = *request.output<uv_statfs_t>();
    return Fields<kCount>{.values = {info.f_type, info.f_bsize, info.f_frsize, info.f_blocks,
                                     info.f_bfree, info.f_bavail, info.f_files, info.f_ffree},
                          .first_signed = kCount,
                          .bigint = bigint};
  };
  return Query<uv_fs_statfs>(runtime, "fs.statfs", std::move(path), std::move(done), take);
}

template <JobName kName, auto kFunction>
MaybeValue Follow(Runtime& runtime, Path path, bool raw, Done done) {
  return Query<kFunction>(
      runtime, kName.text, std::move(path), std::move(done),
      [raw](const Request& request) { return Name{.bytes = request.output<char>(), .raw = raw}; });
}

// Directories.

using Listing = std::vector<std::variant<Name, uv_dirent_type_t>>;

UvResult<Listing> Flatten(UvResult<std::vector<Entry>> result, bool raw) {
  if (const auto* error = std::get_if<UvError>(&result)) return *error;
  auto& entries = std::get<std::vector<Entry>>(result);
  Listing listing;
  listing.reserve(2 * entries.size());
  for (Entry& entry : entries) {
    listing.emplace_back(Name{.bytes = std::move(entry.name), .raw = raw});
    listing.emplace_back(entry.type);
  }
  return listing;
}

MaybeValue ScanDirectory(Runtime& runtime, Path path, bool recursive, bool raw, Done done) {
  return Perform(runtime, On("fs.readdir", std::move(path), kReads), std::move(done),
                 [recursive, raw](const Operation& op) {
                   return Flatten(ListDirectory(op.path, recursive), raw);
                 });
}

MaybeValue NextEntries(Runtime& runtime, int fd, uint32_t count, bool raw, Done done) {
  return Perform(
      runtime, On("fs.readdir", fd, kReads), std::move(done),
      [count, raw](const Operation& op) { return Flatten(ReadEntries(op.fd, count), raw); });
}

MaybeValue MakeTemporary(Runtime& runtime, Path prefix, bool raw, Done done) {
  uint64_t seed = 0;
  runtime.loop().world().FillRandom({reinterpret_cast<uint8_t*>(&seed), sizeof(seed)});
  Operation operation = On("fs.mkdtemp", Path{TemporaryName(prefix.text, seed)}, kWrites);
  return Perform(runtime, std::move(operation), std::move(done),
                 [prefix = std::move(prefix), seed, raw](const Operation&) -> UvResult<Name> {
                   auto result = MakeTemporaryDirectory(prefix.text, seed);
                   if (const auto* error = std::get_if<UvError>(&result)) return *error;
                   return Name{.bytes = std::get<std::string>(std::move(result)), .raw = raw};
                 });
}

std::vector<std::pair<const char*, int>> Constants() {
  return {std::begin(kConstants), std::end(kConstants)};
}

// An address names a specialization only once all its arguments are fixed, hence the extra step.
template <JobName kName, auto kFunction, bool kChanges, typename File, typename... Args>
constexpr MaybeValue (*kPlain)(Runtime&, File, Args...,
                               Done) = &Plain<kName, kFunction, kChanges, File, Args...>;
template <JobName kName, auto kFunction, typename... Args>
constexpr MaybeValue (*kFromTo)(Runtime&, Path, Path, Args...,
                                Done) = &FromTo<kName, kFunction, Args...>;

constexpr Binding kFunctions[] = {
    Bind<&Constants>("constants"),

    Bind<&Open>("open"),
    Bind<kPlain<"fs.close", uv_fs_close, kReads, int>>("close"),
    Bind<&TransferRange<"fs.read", kReads>>("read"),
    Bind<&TransferRange<"fs.write", kWrites>>("write"),
    Bind<&WriteText>("writeText"),
    Bind<&TransferViews<"fs.readv", kReads>>("readv"),
    Bind<&TransferViews<"fs.writev", kWrites>>("writev"),
    Bind<kPlain<"fs.fsync", uv_fs_fsync, kReads, int>>("fsync"),
    Bind<kPlain<"fs.fdatasync", uv_fs_fdatasync, kReads, int>>("fdatasync"),
    Bind<kPlain<"fs.ftruncate", uv_fs_ftruncate, kWrites, int, int64_t>>("ftruncate"),

    Bind<&ReadFile>("readFile"),
    Bind<&WriteFile>("writeFile"),
    Bind<kFromTo<"fs.copyFile", uv_fs_copyfile, int>>("copyFile"),

    Bind<kPlain<"fs.access", uv_fs_access, kReads, Path, int>>("access"),
    Bind<&ModeOf>("modeOf"),
    Bind<&Stat<"fs.stat", uv_fs_stat, Path>>("stat"),
    Bind<&Stat<"fs.lstat", uv_fs_lstat, Path>>("lstat"),
    Bind<&Stat<"fs.fstat", uv_fs_fstat, int>>("fstat"),
    Bind<&StatFs>("statfs"),
    Bind<kPlain<"fs.chmod", uv_fs_chmod, kWrites, Path, uint32_t>>("chmod"),
    Bind<kPlain<"fs.fchmod", uv_fs_fchmod, kWrites, int, uint32_t>>("fchmod"),
    Bind<kPlain<"fs.chown", uv_fs_chown, kWrites, Path, uv_uid_t, uv_gid_t>>("chown"),
    Bind<kPlain<"fs.lchown", uv_fs_lchown, kWrites, Path, uv_uid_t, uv_gid_t>>("lchown"),
    Bind<kPlain<"fs.fchown", uv_fs_fchown, kWrites, int, uv_uid_t, uv_gid_t>>("fchown"),
    Bind<kPlain<"fs.utimes", uv_fs_utime, kWrites, Path, double, double>>("utime"),
    Bind<kPlain<"fs.lutimes", uv_fs_lutime, kWrites, Path, double, double>>("lutime"),
    Bind<kPlain<"fs.futimes", uv_fs_futime, kWrites, int, double, double>>("futime"),

    Bind<kFromTo<"fs.rename", uv_fs_rename>>("rename"),
    Bind<kFromTo<"fs.link", uv_fs_link>>("link"),
    Bind<kFromTo<"fs.symlink", MakeSymlink>>("symlink"),
    Bind<kPlain<"fs.unlink", uv_fs_unlink, kWrites, Path>>("unlink"),
    Bind<&Follow<"fs.readlink", uv_fs_readlink>>("readlink"),
    Bind<&Follow<"fs.realpath", uv_fs_realpath>>("realpath"),

    Bind<kPlain<"fs.mkdir", uv_fs_mkdir, kWrites, Path, uint32_t>>("mkdir"),
    Bind<&MakeTemporary>("mkdtemp"),
    Bind<kPlain<"fs.rmdir", uv_fs_rmdir, kWrites, Path>>("rmdir"),
    Bind<&ScanDirectory>("scandir"),
    Bind<&NextEntries>("readEntries"),
};
const Facility kFs("fs", kFunctions);

}  // namespace
}  // namespace gyre::fs
