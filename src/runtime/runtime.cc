#include "src/runtime/runtime.h"

#include <v8-context.h>
#include <v8-exception.h>
#include <v8-function.h>
#include <v8-platform.h>
#include <v8-profiler.h>
#include <v8-promise.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "src/bind/native.h"
#include "src/runtime/builtins.h"
#include "src/runtime/debugger_hooks.h"
#include "src/runtime/engine.h"
#include "src/runtime/image.h"
#include "src/runtime/milestones.h"
#include "src/runtime/throw_location.h"

namespace gyre {
namespace {

// The snapshot's default context stays empty, for node:vm.
constexpr size_t kMainContextIndex = 0;
constexpr int kInternalFailureStatus = 7;
constexpr int kTerminatedStatus = 1;

thread_local Runtime* g_current = nullptr;

void Constrain(v8::ResourceConstraints& constraints, const MemoryLimits& limits) {
  if (limits.young_generation != 0) {
    constraints.set_max_young_generation_size_in_bytes(limits.young_generation);
  }
  if (limits.old_generation != 0) {
    constraints.set_max_old_generation_size_in_bytes(limits.old_generation);
  }
  if (limits.code_range != 0) constraints.set_code_range_size_in_bytes(limits.code_range);
}

v8::Isolate::CreateParams IsolateParameters() {
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator_shared.reset(v8::ArrayBuffer::Allocator::NewDefaultAllocator());
  parameters.external_references = Facility::ExternalReferences();
  uint64_t memory = uv_get_total_memory();
  if (const uint64_t limit = uv_get_constrained_memory(); limit > 0) {
    memory = std::min(memory, limit);
  }
  parameters.constraints.ConfigureDefaults(memory, 0);
  parameters.oom_error_callback = [](const char* location, const v8::OOMDetails& details) {
    std::fprintf(stderr, "FATAL ERROR: %s Allocation failed - %s\n", location,
                 details.is_heap_oom ? "JavaScript heap out of memory (see --max-old-space-size)"
                                     : "process out of memory");
    std::abort();
  };
  return parameters;
}

void PrintFailure(v8::Isolate* isolate, const v8::TryCatch& try_catch) {
  const v8::Local<v8::Message> message = try_catch.Message();
  if (message.IsEmpty()) return;
  std::fprintf(stderr, "%s%s\n", DescribeThrowLocation(isolate, message).c_str(),
               bind::ToUtf8(isolate, message->Get()).c_str());
}

// Owns the text that `info` points to.
struct DescribedCallback {
  DescribedCallback(v8::Isolate* isolate, loop::CallbackInfo partial,
                    v8::Local<v8::Function> function)
      : info(partial) {
    using Text = bind::FromJs<std::string>;
    while (function->GetBoundFunction()->IsFunction()) {
      function = function->GetBoundFunction().As<v8::Function>();
    }
    name = Text::Convert(isolate, function->GetDebugName()).value_or("");
    const v8::Local<v8::Value> resource = function->GetScriptOrigin().ResourceName();
    if (!resource.IsEmpty()) script = Text::Convert(isolate, resource).value_or("");
    info.function = name;
    info.script = script;
    v8::Location location = function->GetScriptLocation();
    info.line = location.GetLineNumber() + 1;
    info.column = location.GetColumnNumber() + 1;
    info.script_id = function->ScriptId();
  }

  std::string name;
  std::string script;
  loop::CallbackInfo info;
};

v8::MaybeLocal<v8::Object> LoadBinding(v8::Isolate* isolate, const std::string& name) {
  return Facility::Instantiate(isolate, name);
}

constexpr Binding kFunctions[] = {Bind<&LoadBinding>("load")};
const Facility kBindings("bindings", kFunctions);

}  // namespace

Runtime::Runtime(ForSnapshot /*tag*/, Engine& engine, loop::Loop& loop, const Image& image,
                 Options options)
    : engine_(engine),
      loop_(loop),
      image_(image),
      options_(std::move(options)),
      isolate_(v8::Isolate::Allocate()) {
  g_current = this;
  isolate_->SetData(kRuntimeSlot, this);
  natives_ = std::make_unique<bind::NativeRegistry>(isolate_);
}

Runtime::Runtime(Engine& engine, loop::Loop& loop, const Image& image, Options options)
    : Runtime(ForSnapshot(), engine, loop, image, std::move(options)) {
  State<Milestones>().runtime_begun = loop_.world().MonotonicNs();
  const std::string_view snapshot = image.Find(Image::kSnapshot).value_or("");
  snapshot_ = {.data = snapshot.data(), .raw_size = static_cast<int>(snapshot.size())};
  v8::Isolate::CreateParams parameters = IsolateParameters();
  parameters.snapshot_blob = &snapshot_;
  Constrain(parameters.constraints, options_.limits);
  State<Milestones>().isolate_allocated = loop_.world().MonotonicNs();
  v8::Isolate::Initialize(isolate_, parameters);
  if (options_.thread_id != 0) isolate_->AddNearHeapLimitCallback(NearHeapLimit, this);
  isolate_->SetMicrotasksPolicy(v8::MicrotasksPolicy::kExplicit);
  isolate_->SetPromiseRejectCallback(TrackRejection);
  isolate_->SetCaptureStackTraceForUncaughtExceptions(options_.Find("--trace-uncaught") != nullptr);
  isolate_->Enter();
  if (options_.limits.stack_address != 0) isolate_->SetStackLimit(options_.limits.stack_address);
  if (options_.Find("--track-heap-objects") != nullptr) {
    isolate_->GetHeapProfiler()->StartTrackingHeapObjects(/*track_allocations=*/true);
  }
  State<Milestones>().isolate_made = loop_.world().MonotonicNs();

  const v8::HandleScope scope(isolate_);
  const auto context = v8::Context::FromSnapshot(isolate_, kMainContextIndex).ToLocalChecked();
  context->Enter();
  context_.Reset(isolate_, context);
  const auto hooks = context->GetDataFromSnapshotOnce<v8::Array>(0).ToLocalChecked();
  for (uint32_t i = 0; i < kHookCount; ++i) {
    hooks_[i].Reset(isolate_, hooks->Get(context, i).ToLocalChecked().As<v8::Function>());
  }
  hooks_receiver_.Reset(isolate_, hooks->Get(context, kHookCount).ToLocalChecked());
}

Runtime::~Runtime() {
  exit_status_ = exit_status_.value_or(0);  // Forbids JavaScript.
  PrepareTeardown();
  loop_.Shutdown();
  states_.clear();
  natives_.reset();
  if (!context_.IsEmpty()) {
    {
      const v8::HandleScope scope(isolate_);
      context()->Exit();
    }
    for (auto& hook : hooks_) hook.Reset();
    hooks_receiver_.Reset();
    context_.Reset();
    isolate_->Exit();
  }
  isolate_->Dispose();
  g_current = nullptr;
}

MemoryLimits Runtime::DefaultLimits() {
  const v8::ResourceConstraints constraints = IsolateParameters().constraints;
  return {.young_generation = constraints.max_young_generation_size_in_bytes(),
          .old_generation = constraints.max_old_generation_size_in_bytes(),
          .code_range = constraints.code_range_size_in_bytes()};
}

Runtime* Runtime::Current() { return g_current; }

std::optional<std::string> Runtime::MakeSnapshot(Engine& engine, loop::Loop& loop,
                                                 const Image& image) {
  Runtime runtime(ForSnapshot(), engine, loop, image, {});
  v8::Isolate* isolate = runtime.isolate_;
  v8::SnapshotCreator creator(isolate, IsolateParameters());
  {
    const v8::HandleScope scope(isolate);
    creator.SetDefaultContext(v8::Context::New(isolate));
    const v8::Local<v8::Context> context = v8::Context::New(isolate);
    const v8::Context::Scope context_scope(context);
    const v8::TryCatch try_catch(isolate);
    v8::Local<v8::Value> hooks;
    if (!runtime.RunPrelude(context).ToLocal(&hooks)) {
      PrintFailure(isolate, try_catch);
      return std::nullopt;
    }
    creator.AddData(context, hooks);
    creator.AddContext(context);
  }
  const auto blob = creator.CreateBlob(v8::SnapshotCreator::FunctionCodeHandling::kKeep);
  const std::unique_ptr<const char[]> owner(blob.data);
  return std::string(blob.data, blob.raw_size);
}

// The loader is the one script that loads itself. It gets the means to load bindings, and returns
// what boot/main.js exports.
v8::MaybeLocal<v8::Value> Runtime::RunPrelude(v8::Local<v8::Context> context) {
  v8::Local<v8::Function> loader;
  if (!CompileBuiltin(isolate_, image_, "base/builtins.js").ToLocal(&loader)) return {};
  const v8::Local<v8::Value> nothing = v8::Undefined(isolate_);
  const v8::Local<v8::Object> module = v8::Object::New(isolate_);
  const v8::Local<v8::Object> bindings = LoadBinding(isolate_, "bindings").ToLocalChecked();
  std::array<v8::Local<v8::Value>, 5> arguments = {
      nothing, nothing, module, v8::Object::New(isolate_),
      bindings->Get(context, bind::Intern(isolate_, "load")).ToLocalChecked()};
  if (loader->Call(context, nothing, arguments.size(), arguments.data()).IsEmpty()) return {};
  return module->Get(context, bind::Intern(isolate_, "hooks"));
}

int Runtime::Run() {
  const v8::HandleScope scope(isolate_);
  State<Milestones>().entry_started = loop_.world().MonotonicNs();
  loop_.StartPhase(loop::Phase::kEntry);
  // The checkpoint is a call of its own because it follows even an entry that threw (S28).
  Call(kStart);
  Call(kCheckpoint);
  do {
    loop_.Run(*this);
    DrainEngineTasks();
    if (loop_.IsAlive()) continue;
    loop_.StartPhase(loop::Phase::kBeforeExit);
    Call(kBeforeExit);
  } while (loop_.IsAlive());
  State<Milestones>().loop_ended = loop_.world().MonotonicNs();
  loop_.StartPhase(loop::Phase::kExit);
  Call(kEmitExit);
  finishing_ = true;
  Call(kFinish);
  return exit_status_.value_or(kInternalFailureStatus);
}

// Tasks already posted, and compilations under way, finish before beforeExit (S44).
void Runtime::DrainEngineTasks() {
  while (can_call_js()) {
    const bool compiling = isolate_->HasPendingBackgroundTasks();
    if (loop_.inbox().RunDue()) continue;
    if (!compiling) return;
    uv_sleep(1);
  }
}

void Runtime::Exit(int status) {
  if (auto last_call = std::exchange(State<DebuggerHooks>().before_exit, nullptr)) last_call();
  if (exit_status_) return;
  exit_status_ = status;
  if (finishing_) PrepareTeardown();
  loop_.Notify(&loop::Observer::Exiting, status);
  if (on_exit_) on_exit_(status);
  loop_.Stop();
  if (in_js_) isolate_->TerminateExecution();
}

void Runtime::PrepareTeardown() {
  if (!before_teardown_) return;
  isolate_->CancelTerminateExecution();
  const v8::HandleScope scope(isolate_);
  std::exchange(before_teardown_, nullptr)();
}

void Runtime::Terminate() {
  terminated_ = true;
  isolate_->TerminateExecution();
}

// Turns a termination into an exit, on the runtime's own thread.
bool Runtime::GoesOn() {
  if (terminated_) Exit(kTerminatedStatus);
  return !exit_status_.has_value();
}

// The allocation that is under way must succeed, whatever its size, or V8 ends the process.
size_t Runtime::NearHeapLimit(void* runtime, size_t limit, size_t /*initial_limit*/) {
  constexpr size_t kLargestObject = size_t{1} << 30;
  auto& self = *static_cast<Runtime*>(runtime);
  self.out_of_memory_ = true;
  self.Terminate();
  return limit + kLargestObject;
}

void Runtime::RunTimers(double now_ms) {
  const v8::HandleScope scope(isolate_);
  v8::Local<v8::Value> now = v8::Number::New(isolate_, now_ms);
  Call(kRunTimers, {&now, 1});
}

void Runtime::RunImmediates() {
  const v8::HandleScope scope(isolate_);
  Call(kRunImmediates);
}

void Runtime::RunEngineTask(v8::Task& task) {
  if (!can_call_js()) return;
  loop_.NoteAwake();
  const v8::HandleScope scope(isolate_);
  {
    // Only a FinalizationRegistry callback can throw here. V8 reports it as a message.
    auto report = [](v8::Local<v8::Message> message, v8::Local<v8::Value> error) {
      Runtime& runtime = From(v8::Isolate::GetCurrent());
      runtime.ReportUncaught(error, message);
    };
    isolate_->AddMessageListener(report);
    task.Run();
    isolate_->RemoveMessageListeners(report);
  }
  Call(kCheckpoint);
}

void Runtime::Enter(v8::Local<v8::Function> function, v8::Local<v8::Value> async_context,
                    std::span<v8::Local<v8::Value>> arguments) {
  std::array<v8::Local<v8::Value>, 2 + kMaxCallbackArguments> all = {function, async_context};
  std::ranges::copy(arguments, all.begin() + 2);
  Call(kDispatch, std::span(all).first(2 + arguments.size()));
}

// After a handled exception, an interrupted timers pass or batch of immediates goes on (S27).
void Runtime::Call(Hook hook, std::span<v8::Local<v8::Value>> arguments) {
  if (TryCall(hook, arguments)) return;
  while (!TryCall(kResume, {})) {
  }
}

// False if the hook threw and the program goes on.
bool Runtime::TryCall(Hook hook, std::span<v8::Local<v8::Value>> arguments) {
  if (!GoesOn()) return true;
  loop_.NoteAwake();
  v8::TryCatch try_catch(isolate_);
  if (DebuggerHooks::shows_uncaught) try_catch.SetVerbose(true);
  if (Invoke(hook, arguments) || !GoesOn()) return true;
  const v8::HandleScope scope(isolate_);
  const v8::Local<v8::Value> error = try_catch.Exception();
  const v8::Local<v8::Message> message = try_catch.Message();
  if (try_catch.HasTerminated()) {
    isolate_->CancelTerminateExecution();
  } else {
    try_catch.Reset();
    ReportUncaught(error, message);
  }
  while (open_callbacks_ > 0) NoteLeft();
  return false;
}

// A hook that returns true has left its microtasks to be run from here: see prelude/checkpoint.js.
bool Runtime::Invoke(Hook hook, std::span<v8::Local<v8::Value>> arguments) {
  const bool was_in_js = std::exchange(in_js_, true);
  auto call = [this](Hook called, std::span<v8::Local<v8::Value>> values) -> std::optional<bool> {
    v8::MaybeLocal<v8::Value> result =
        hooks_[called].Get(isolate_)->Call(isolate_, context(), hooks_receiver_.Get(isolate_),
                                           static_cast<int>(values.size()), values.data());
    if (result.IsEmpty()) return std::nullopt;
    return result.ToLocalChecked()->IsTrue();
  };
  std::optional<bool> wants_drain = call(hook, arguments);
  while (wants_drain == true) {
    const v8::HandleScope scope(isolate_);
    isolate_->PerformMicrotaskCheckpoint();
    v8::Local<v8::Value> drained = v8::True(isolate_);
    const bool was_stopped = isolate_->IsExecutionTerminating() || !can_call_js();
    wants_drain = was_stopped ? std::nullopt : call(kCheckpoint, {&drained, 1});
  }
  in_js_ = was_in_js;
  return wants_drain.has_value();
}

void Runtime::ReportUncaught(v8::Local<v8::Value> error, v8::Local<v8::Message> message) {
  const v8::TryCatch try_catch(isolate_);
  NoteThrow(loop_, isolate_, message);
  std::array<v8::Local<v8::Value>, 2> arguments = {
      error, bind::ToValue(isolate_, DescribeThrowLocation(isolate_, message))
                 .FromMaybe(v8::Local<v8::Value>(v8::String::Empty(isolate_)))};
  State<ThrowStack>() = ThrowStack::Of(isolate_, message);
  const bool handled = Invoke(kUncaught, arguments);
  State<ThrowStack>() = {};
  if (handled || !can_call_js()) return;
  PrintFailure(isolate_, try_catch);
  Exit(kInternalFailureStatus);
}

void Runtime::TrackRejection(v8::PromiseRejectMessage message) {
  const bool rejected = message.GetEvent() == v8::kPromiseRejectWithNoHandler;
  if (!rejected && message.GetEvent() != v8::kPromiseHandlerAddedAfterReject) return;
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  Runtime& runtime = From(isolate);
  if (!runtime.can_call_js()) return;
  const v8::HandleScope scope(isolate);
  std::array<v8::Local<v8::Value>, 3> arguments = {
      message.GetPromise(), v8::Boolean::New(isolate, rejected),
      rejected ? message.GetValue() : v8::Undefined(isolate).As<v8::Value>()};
  // V8 forbids an exception here, and the only possible one is a stack overflow.
  const v8::TryCatch try_catch(isolate);
  if (!runtime.Invoke(kTrackRejection, arguments) && !try_catch.HasTerminated()) {
    std::fputs("Exception in PromiseRejectCallback:\n", stderr);
    PrintFailure(isolate, try_catch);
  }
}

loop::CallbackId Runtime::Announce(loop::CallbackInfo info, v8::Local<v8::Function> function) {
  return loop_.Announce(DescribedCallback(isolate_, info, function).info);
}

void Runtime::NoteCalling(std::string_view event, v8::Local<v8::Function> function) {
  const DescribedCallback described(isolate_, {.operation = event}, function);
  loop_.Notify(&loop::Observer::Calling, described.info);
}

void Runtime::NoteEntered(loop::CallbackId id, std::string_view event) {
  ++open_callbacks_;
  loop_.Notify(&loop::Observer::Entered, id, event);
}

void Runtime::NoteLeft() {
  if (open_callbacks_ == 0) return;
  --open_callbacks_;
  loop_.Notify(&loop::Observer::Left);
}

}  // namespace gyre
