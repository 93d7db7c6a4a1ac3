// The part of V8's inspector that gyre uses. The library exports it but comes without its header,
// so these declarations restate its binary interface: the order of the virtual functions is that of
// the library's vtables, as `nm` and `readelf -r` show them. One named SlotN is never called.

#ifndef GYRE_SRC_MODULES_INSPECTOR_V8_INSPECTOR_H_
#define GYRE_SRC_MODULES_INSPECTOR_V8_INSPECTOR_H_

#include <v8-context.h>
#include <v8-version.h>

#include <cstddef>
#include <cstdint>
#include <memory>

static_assert(V8_MAJOR_VERSION == 14 && V8_MINOR_VERSION == 6,
              "Compare every declaration in this file with the new V8's vtables");

// NOLINTBEGIN(readability-identifier-naming,performance-enum-size): V8's names and sizes.
namespace v8_inspector {

struct StringView {
  bool is_8_bit = true;  // Otherwise UTF-16.
  size_t length = 0;
  const void* characters = nullptr;
};

class StringBuffer {
 public:
  virtual ~StringBuffer() = default;
  virtual StringView string() const = 0;
  static std::unique_ptr<StringBuffer> create(StringView text);
};

// For what gyre only ever passes as null.
struct Unused {};

struct V8ContextInfo {
  v8::Local<v8::Context> context;
  int group;
  StringView name;
  StringView origin;
  StringView auxiliary_json;
  bool has_memory_on_console = false;
};

class V8InspectorSession {
 public:
  virtual ~V8InspectorSession() = default;
  virtual void Slot2() = 0;
  virtual void dispatchProtocolMessage(StringView message) = 0;
  virtual void Slot4() = 0;
  virtual void Slot5() = 0;
  virtual void schedulePauseOnNextStatement(StringView reason, StringView details) = 0;
  virtual void cancelPauseOnNextStatement() = 0;
  virtual void breakProgram(StringView reason, StringView details) = 0;
  virtual void setSkipAllPauses(bool skip) = 0;
  virtual void Slot10() = 0;
  virtual void Slot11() = 0;
  virtual void Slot12() = 0;
  virtual void Slot13() = 0;
  virtual void Slot14() = 0;
  virtual void Slot15() = 0;
  virtual void Slot16() = 0;
  virtual void Slot17() = 0;
  virtual void stop() = 0;

  static bool canDispatchMethod(StringView method);
};

// V8 calls all of these. Those that gyre leaves alone omit the parameters that they ignore.
class V8InspectorClient {
 public:
  using TimerCallback = void (*)(void*);

  virtual ~V8InspectorClient() = default;
  virtual void runMessageLoopOnPause(int group) = 0;
  virtual void runMessageLoopOnInstrumentationPause(int group) { runMessageLoopOnPause(group); }
  virtual void quitMessageLoopOnPause() = 0;
  virtual void runIfWaitingForDebugger(int group) = 0;
  virtual void muteMetrics() {}
  virtual void unmuteMetrics() {}
  virtual void beginUserGesture() {}
  virtual void endUserGesture() {}
  virtual std::unique_ptr<Unused> deepSerialize() { return nullptr; }
  virtual std::unique_ptr<StringBuffer> valueSubtype() { return nullptr; }
  virtual std::unique_ptr<StringBuffer> descriptionForValueSubtype() { return nullptr; }
  virtual bool isInspectableHeapObject() { return true; }
  virtual v8::Local<v8::Context> ensureDefaultContextInGroup(int group) = 0;
  virtual void beginEnsureAllContextsInGroup() {}
  virtual void endEnsureAllContextsInGroup() {}
  virtual void installAdditionalCommandLineAPI(v8::Local<v8::Context> context,
                                               v8::Local<v8::Object> api) = 0;
  virtual void consoleAPIMessage() {}
  virtual void consoleAPIMessageInContext() {}
  virtual v8::MaybeLocal<v8::Value> memoryInfo() { return {}; }
  virtual void consoleTime() {}
  virtual void consoleTimeEnd() {}
  virtual void consoleTimeStamp() {}
  virtual void consoleTimeStampWithArgs() {}
  virtual void consoleClear() {}
  virtual double currentTimeMS() = 0;
  virtual void startRepeatingTimer(double interval_s, TimerCallback callback, void* data) = 0;
  virtual void cancelTimer(void* data) = 0;
  virtual bool canExecuteScripts() { return true; }
  virtual void maxAsyncCallStackDepthChanged(int depth) = 0;
  virtual std::unique_ptr<StringBuffer> resourceNameToUrl(const StringView& name) = 0;
  virtual int64_t generateUniqueId() = 0;
  virtual void dispatchError() {}
};

class V8Inspector {
 public:
  class Channel {
   public:
    virtual ~Channel() = default;
    virtual void sendResponse(int call_id, std::unique_ptr<StringBuffer> message) = 0;
    virtual void sendNotification(std::unique_ptr<StringBuffer> message) = 0;
    virtual void flushProtocolNotifications() {}
  };
  enum ClientTrustLevel : int { kUntrusted, kFullyTrusted };
  enum SessionPauseState : int { kWaitingForDebugger, kNotWaitingForDebugger };

  static std::unique_ptr<V8Inspector> create(v8::Isolate* isolate, V8InspectorClient* client);

  virtual ~V8Inspector() = default;
  virtual void contextCreated(const V8ContextInfo& info) = 0;
  virtual void contextDestroyed(v8::Local<v8::Context> context) = 0;
  virtual void Slot4() = 0;
  virtual void Slot5() = 0;
  virtual void Slot6() = 0;
  virtual void Slot7() = 0;
  virtual void Slot8() = 0;
  virtual void Slot9() = 0;
  virtual void asyncTaskScheduled(StringView name, void* task, bool recurring) = 0;
  virtual void asyncTaskCanceled(void* task) = 0;
  virtual void asyncTaskStarted(void* task) = 0;
  virtual void asyncTaskFinished(void* task) = 0;
  virtual void Slot14() = 0;
  virtual void Slot15() = 0;
  virtual void Slot16() = 0;
  virtual void Slot17() = 0;
  virtual unsigned exceptionThrown(v8::Local<v8::Context> context, StringView message,
                                   v8::Local<v8::Value> exception, StringView details,
                                   StringView url, unsigned line, unsigned column,
                                   std::unique_ptr<Unused> stack, int script_id) = 0;
  virtual void Slot19() = 0;
  virtual void Slot20() = 0;
  virtual std::unique_ptr<V8InspectorSession> connect(int group, Channel* channel, StringView state,
                                                      ClientTrustLevel trust,
                                                      SessionPauseState pause_state) = 0;
};

}  // namespace v8_inspector
// NOLINTEND(readability-identifier-naming,performance-enum-size)

#endif  // GYRE_SRC_MODULES_INSPECTOR_V8_INSPECTOR_H_
