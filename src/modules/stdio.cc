// binding('stdio'): synchronous output, and what kind of thing a descriptor is.

#include "src/loop/stdio.h"

#include <uv.h>

#include <string>

#include "src/bind/bind.h"
#include "src/runtime/runtime.h"

namespace gyre {
namespace {

const char* DescriptorKind(int fd) {
  switch (uv_guess_handle(fd)) {
    case UV_TTY:
      return "TTY";
    case UV_FILE:
      return "FILE";
    case UV_NAMED_PIPE:
      return "PIPE";
    case UV_TCP:
      return "TCP";
    case UV_UDP:
      return "UDP";
    default:
      return "UNKNOWN";
  }
}

int Write(Runtime& runtime, int fd, std::string_view bytes) {
  runtime.loop().NoteWriting(fd, bytes);
  return runtime.loop().world().WriteOutput(fd, bytes);
}

int WriteText(Runtime& runtime, int fd, const std::string& text) {
  return Write(runtime, fd, text);
}

int WriteBytes(Runtime& runtime, int fd, Bytes bytes) {
  return Write(runtime, fd, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

bool WriteTextIfRoom(Runtime& runtime, int fd, const std::string& text) {
  return loop::HasRoom(fd, text.size()) && Write(runtime, fd, text) == 0;
}

constexpr Binding kFunctions[] = {
    Bind<&DescriptorKind>("descriptorKind"),
    Bind<&WriteText>("writeText"),
    Bind<&WriteBytes>("writeBytes"),
    Bind<&WriteTextIfRoom>("writeTextIfRoom"),
    Bind<&loop::SaveStdioModes>("saveModes"),
    Bind<&loop::RestoreStdioModes>("restoreModes"),
    Bind<&loop::SetRestoringText>("setRestoringText"),
};
const Facility kStdio("stdio", kFunctions);

}  // namespace
}  // namespace gyre
