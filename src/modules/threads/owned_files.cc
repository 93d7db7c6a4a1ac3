// binding('ownedFiles'): whose duty it is to close a descriptor.

#include "src/modules/threads/owned_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "src/bind/bind.h"
#include "src/modules/threads/cargo.h"
#include "src/runtime/runtime.h"

namespace gyre::threads {
namespace {

struct FileInTransit final : Freight {
  static constexpr Kind kKind = Kind::kFile;

  explicit FileInTransit(int fd) : Freight(kKind), fd(fd) {}
  ~FileInTransit() override {
    if (fd >= 0) close(fd);
  }

  int fd;
};

void Own(Runtime& runtime, int fd) {
  if (OwnedFiles* files = OwnedFiles::Of(runtime)) files->Add(fd);
}

void Disown(Runtime& runtime, int fd) {
  if (OwnedFiles* files = OwnedFiles::Of(runtime)) files->Remove(fd);
}

std::unique_ptr<Parcel> Pack(Runtime& runtime, int fd) {
  Disown(runtime, fd);
  return std::make_unique<Parcel>(std::make_unique<FileInTransit>(fd));
}

int Unpack(Parcel& parcel) {
  const std::unique_ptr<FileInTransit> file = parcel.Open<FileInTransit>();
  return file != nullptr ? std::exchange(file->fd, -1) : -1;
}

constexpr Binding kFunctions[] = {Bind<&Own>("own"), Bind<&Disown>("disown"), Bind<&Pack>("pack"),
                                  Bind<&Unpack>("unpack")};
const Facility kOwnedFiles("ownedFiles", kFunctions);

}  // namespace

OwnedFiles* OwnedFiles::Of(Runtime& runtime) {
  return runtime.options().thread_id != 0 ? &runtime.State<OwnedFiles>() : nullptr;
}

OwnedFiles::~OwnedFiles() {
  for (const auto& [fd, identity] : files_) {
    if (Identify(fd) == identity) close(fd);
  }
}

int OwnedFiles::Add(int fd) {
  if (fd < 0) return fd;
  const Identity identity = Identify(fd);
  const std::scoped_lock lock(mutex_);
  if (identity != Identity()) files_[fd] = identity;
  return fd;
}

void OwnedFiles::Remove(int fd) {
  const std::scoped_lock lock(mutex_);
  files_.erase(fd);
}

OwnedFiles::Identity OwnedFiles::Identify(int fd) {
  struct stat info = {};
  return fstat(fd, &info) == 0 ? Identity(info.st_dev, info.st_ino) : Identity();
}

}  // namespace gyre::threads
