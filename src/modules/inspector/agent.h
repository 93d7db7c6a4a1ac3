// One runtime's inspector: its sessions, and the places where the thread stops for them. It is made
// on first use, so that other programs pay nothing. Only the runtime's thread uses it.

#ifndef GYRE_SRC_MODULES_INSPECTOR_AGENT_H_
#define GYRE_SRC_MODULES_INSPECTOR_AGENT_H_

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "src/modules/inspector/session.h"

namespace gyre::inspector {

class Agent : private v8_inspector::V8InspectorClient {
 public:
  explicit Agent(Runtime& runtime);
  ~Agent() override;

  static Agent& Of(Runtime& runtime);
  // Null if nothing has needed one.
  static Agent* IfAny(Runtime& runtime);

  // V8 shows a debugger only the scripts of a context that it had numbered when they were compiled.
  // So the main context is numbered in the snapshot, and any other as soon as it is made.
  static void NumberMainContext(Runtime& runtime);
  void AddContext(v8::Local<v8::Context> context, std::string_view name, std::string_view origin);

  void Connect(SessionId id, Client client, Sink sink);
  void Disconnect(SessionId id);
  Session* Find(SessionId id);
  bool Has(Client client) const;

  // Holds the thread until a client says Runtime.runIfWaitingForDebugger.
  void WaitForDebugger();
  void StopWaiting() { is_waiting_ = false; }
  bool is_waiting() const { return is_waiting_; }
  void PauseInNextCall(std::string_view reason);
  // The same, passing over the scripts whose URLs match one of `patterns`.
  void PauseOutside(const std::vector<std::string>& patterns, std::string_view reason);
  void ReportException(v8::Local<v8::Value> error);
  // At the program's end, so that people can still look at it.
  void WaitForDisconnect();

  // For sessions.
  std::unique_ptr<v8_inspector::V8InspectorSession> Open(Session& session);
  void PrepareFor(std::string_view method);
  Runtime& runtime() const { return runtime_; }

 private:
  void runMessageLoopOnPause(int group) override;
  void quitMessageLoopOnPause() override { is_paused_ = false; }
  void runIfWaitingForDebugger(int /*group*/) override { StopWaiting(); }
  v8::Local<v8::Context> ensureDefaultContextInGroup(int group) override;
  void installAdditionalCommandLineAPI(v8::Local<v8::Context> context,
                                       v8::Local<v8::Object> api) override;
  double currentTimeMS() override;
  void startRepeatingTimer(double interval_s, TimerCallback callback, void* data) override;
  void cancelTimer(void* data) override { timers_.erase(data); }
  void maxAsyncCallStackDepthChanged(int depth) override;
  std::unique_ptr<v8_inspector::StringBuffer> resourceNameToUrl(
      const v8_inspector::StringView& name) override;
  int64_t generateUniqueId() override;

  void Hold(absl::FunctionRef<bool()> is_done);
  void ForEachSession(absl::FunctionRef<void(Session&)> visit);
  bool IsContextRetained() const;

  Runtime& runtime_;
  std::unique_ptr<v8_inspector::V8Inspector> engine_;
  std::map<SessionId, std::unique_ptr<Session>> sessions_;
  std::vector<std::unique_ptr<Session>> closed_sessions_;  // Until V8 is out of them.
  std::map<void*, int> timers_;                            // To the number of each one's start.
  int timers_started_ = 0;
  bool is_paused_ = false;
  bool is_waiting_ = false;
  bool is_debugging_ = false;
};

}  // namespace gyre::inspector

#endif  // GYRE_SRC_MODULES_INSPECTOR_AGENT_H_
