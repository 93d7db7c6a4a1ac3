#include "test/cc/runtime_fixture.h"

#include <gmock/gmock.h>
#include <v8-context.h>
#include <v8-exception.h>
#include <v8-function.h>
#include <v8-script.h>

#include "src/runtime/image.h"

namespace gyre {

void RuntimeTest::TearDown() {
  Stop();
  logged_.clear();
  EXPECT_THAT(loop_.handles(), testing::IsEmpty());
  EXPECT_THAT(loop_.jobs(), testing::IsEmpty());
}

void RuntimeTest::Start(const std::string& program) {
  runtime_.emplace(*engine_, loop_, EmbeddedImage(),
                   Options{.argv0 = "gyre", .flags = {{.name = "--eval", .value = program}}});
  Install(Bind<&Log>("log"));
}

int RuntimeTest::Run(const std::string& program) {
  Start(program);
  return runtime_.value().Run();
}

void RuntimeTest::Install(const Binding& binding) {
  const v8::HandleScope scope(isolate());
  const v8::Local<v8::Context> context = isolate()->GetCurrentContext();
  const auto function = v8::Function::New(context, binding.trampoline).ToLocalChecked();
  context->Global()->Set(context, bind::Intern(isolate(), binding.name), function).Check();
}

std::string RuntimeTest::Evaluate(const std::string& expression) {
  const v8::HandleScope scope(isolate());
  const v8::Local<v8::Context> context = isolate()->GetCurrentContext();
  const v8::TryCatch try_catch(isolate());
  auto script = v8::Script::Compile(context, bind::Intern(isolate(), expression));
  v8::Local<v8::Value> value;
  if (!script.ToLocalChecked()->Run(context).ToLocal(&value)) value = try_catch.Exception();
  return bind::ToUtf8(isolate(), value->ToString(context).ToLocalChecked());
}

}  // namespace gyre
