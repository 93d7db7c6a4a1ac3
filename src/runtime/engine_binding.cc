// What the prelude needs to start a program, report its failure and end it.

#include <unistd.h>
#include <v8-context.h>
#include <v8-exception.h>
#include <v8-function.h>

#include <string>
#include <tuple>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/lazy_property.h"
#include "src/loop/stdio.h"
#include "src/runtime/runtime.h"
#include "src/runtime/throw_location.h"

namespace gyre {
namespace {

using Strings = std::vector<std::string>;
using Flags = std::vector<std::pair<std::string, std::optional<std::string>>>;

std::tuple<std::string, Strings, Strings, Flags> CommandLine(Runtime& runtime) {
  const Options& options = runtime.options();
  Flags flags;
  for (const Flag& flag : options.flags) flags.emplace_back(flag.name, flag.value);
  return {options.argv0, options.exec_argv, options.arguments, flags};
}

v8::Local<v8::Private> LocationKey(v8::Isolate* isolate) {
  return v8::Private::ForApi(isolate, bind::Intern(isolate, "gyre:location"));
}

// For an error whose own position misleads, such as a syntax error found by a loader.
void SetErrorLocation(v8::Isolate* isolate, v8::Local<v8::Object> error,
                      v8::Local<v8::String> text) {
  std::ignore = error->SetPrivate(isolate->GetCurrentContext(), LocationKey(isolate), text);
}

bind::MaybeValue ErrorLocation(v8::Isolate* isolate, v8::Local<v8::Object> error) {
  return error->GetPrivate(isolate->GetCurrentContext(), LocationKey(isolate));
}

// Where the error was made: all that is known of one that JavaScript has caught.
std::string ThrowLocation(v8::Isolate* isolate, v8::Local<v8::Value> error) {
  if (!error->IsNativeError()) return "";
  return DescribeThrowLocation(isolate, v8::Exception::CreateMessage(isolate, error));
}

// Of the uncaught exception that is being reported.
std::string CurrentThrowStack(Runtime& runtime) { return runtime.State<ThrowStack>().text; }

// Text for any value, found without running any of its code.
v8::MaybeLocal<v8::String> DescribeValue(v8::Isolate* isolate, v8::Local<v8::Value> value) {
  return value->ToDetailString(isolate->GetCurrentContext());
}

// The value will be `load(number)`. Every call must pass the same function.
void DefineLazy(v8::Isolate* isolate, v8::Local<v8::Object> target, v8::Local<v8::String> name,
                bool enumerable, v8::Local<v8::Function> load, int number) {
  const v8::Local<v8::Context> context = target->GetCreationContextChecked(isolate);
  context->SetEmbedderData(bind::kLazyLoaderSlot, load);
  std::ignore = target->SetLazyDataProperty(context, name, &bind::LoadLazyProperty,
                                            v8::Integer::New(isolate, number),
                                            enumerable ? v8::None : v8::DontEnum);
}

// Writes all of it to stderr, whatever state process.stderr is in.
void PrintError(Runtime& runtime, const std::string& text) {
  runtime.loop().NoteWriting(STDERR_FILENO, text);
  loop::WriteFully(STDERR_FILENO, text);
}

void Exit(Runtime& runtime, int status) { runtime.Exit(status & 0xff); }

constexpr Binding kFunctions[] = {
    Bind<&CommandLine>("commandLine"),
    Bind<&SetErrorLocation>("setErrorLocation"),
    Bind<&ErrorLocation>("errorLocation"),
    Bind<&ThrowLocation>("throwLocation"),
    Bind<&CurrentThrowStack>("throwStack"),
    Bind<&DescribeValue>("describeValue"),
    Bind<&DefineLazy>("defineLazy"),
    Bind<&PrintError>("printError"),
    Bind<&Exit>("exit"),
};
const Facility kEngine("engine", kFunctions);

}  // namespace
}  // namespace gyre
