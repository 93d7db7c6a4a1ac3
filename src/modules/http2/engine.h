// One HTTP/2 connection's state, on nghttp2. It does no I/O and runs no JavaScript: bytes go in or
// come out, with a list of what happened. It never holds a body: incoming data is reported as a
// range of the input, and outgoing data as a hole in the output for the caller to fill.

#ifndef GYRE_SRC_MODULES_HTTP2_ENGINE_H_
#define GYRE_SRC_MODULES_HTTP2_ENGINE_H_

#include <nghttp2/nghttp2.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "src/base/owned_bytes.h"
#include "src/modules/owned.h"

namespace gyre::http2 {

struct Options {
  bool is_server;
  bool checks_whitespace;
  uint32_t padding;
  uint32_t deflate_table_size;
  uint32_t max_header_pairs;
  uint32_t max_sent_header_bytes;
  uint32_t max_settings;
  uint32_t max_reserved_streams;
  uint32_t peer_max_streams;
  uint32_t max_invalid_frames;
  uint32_t max_rejected_streams;
  uint32_t max_megabytes;
  uint32_t reset_burst;
  uint32_t reset_rate;
};

struct Event {
  // lib/protocols/http2/inflow.js lists them in this order.
  enum Kind : uint8_t {
    kData,           // An offset in the input, and a length.
    kHole,           // An offset in the output, and a length.
    kHeaders,        // Flags. Texts: each name and value. Marks: which fields are sensitive.
    kPromise,        // The same, and the id of the stream that it came on.
    kEnd,            // The peer has ended its side.
    kClose,          // A code.
    kWantsTrailers,  //
    kNotSent,        // The frame's type, and nghttp2's error.
    kSettings,       // Marks: each id and value.
    kSettingsAck,    //
    kPing,           // Whether it is an answer. Texts: the payload.
    kGoaway,         // The id is the last stream's. A code. Texts: the payload.
    kAltSvc,         // Texts: the origin and the value.
    kOrigins,        // Texts.
    kFailure,        // nghttp2's error, and whether too many invalid frames were the cause.
  };

  Kind kind;
  int32_t id = 0;
  std::array<int64_t, 2> numbers = {};
  std::vector<std::string> texts = {};
  std::vector<uint32_t> marks = {};
};

class Engine {
 public:
  enum class Ending : uint8_t { kNotYet, kPlain, kWithTrailers };

  explicit Engine(const Options& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  std::vector<Event> Receive(std::span<const uint8_t> input);
  // Stops at about a megabyte. Then there is more to send.
  std::vector<Event> Send(OwnedBytes& output);

  // Each returns a new stream's id, 0, or nghttp2's error.
  int Request(std::span<const nghttp2_nv> fields, bool ends);
  int Respond(int32_t id, std::span<const nghttp2_nv> fields, bool ends);
  int Promise(int32_t id, std::span<const nghttp2_nv> fields);
  int Trail(int32_t id, std::span<const nghttp2_nv> fields);

  // That many more bytes of the stream's body are ready.
  void Offer(int32_t id, uint64_t size, Ending ending);
  // What the stream can send at once goes first.
  void Reset(int32_t id, uint32_t code) { resets_.emplace_back(id, code); }
  // A GOAWAY is about to be submitted on purpose.
  void ExpectGoaway() { ++expected_goaways_; }

  int64_t frames_received() const { return frames_received_; }
  int64_t frames_sent() const { return frames_sent_; }

  // Null if memory was short. For calls that need no bookkeeping here.
  nghttp2_session* session() const { return session_.get(); }

 private:
  struct Stream {
    // As it was when the stream began.
    uint32_t max_header_bytes;
    uint64_t unsent = 0;
    Ending ending = Ending::kNotYet;
  };

  // Member<&Engine::OnX>::Call is nghttp2's callback for a method.
  template <auto Method>
  struct Member;

  int OnBeginHeaders(const nghttp2_frame* frame);
  int OnHeader(const nghttp2_frame* frame, const uint8_t* name, size_t name_size,
               const uint8_t* value, size_t value_size, uint8_t flags);
  int OnFrame(const nghttp2_frame* frame);
  int OnChunk(uint8_t flags, int32_t id, const uint8_t* data, size_t size);
  int OnClose(int32_t id, uint32_t code);
  int OnInvalidFrame(const nghttp2_frame* frame, int error);
  int OnError(int error, const char* message, size_t size);
  int OnSent(const nghttp2_frame* frame);
  int OnNotSent(const nghttp2_frame* frame, int error);
  nghttp2_ssize OnPadding(const nghttp2_frame* frame, size_t most);
  nghttp2_ssize OnRead(int32_t id, uint8_t* space, size_t most, uint32_t* flags,
                       nghttp2_data_source* source);
  int OnSendData(nghttp2_frame* frame, const uint8_t* header, size_t size,
                 nghttp2_data_source* source);

  void OnExtension(const nghttp2_frame* frame);
  static nghttp2_data_provider2 Provider();
  void AddStream(int32_t id);
  int Refuse(int32_t id);
  int CountInvalidFrame();
  bool IsNoisy() const;
  bool HasMemory() const;
  void Drain();
  // Null if memory is short.
  uint8_t* Extend(size_t size);

  const Options options_;
  Owned<nghttp2_session, nghttp2_session_del> session_;
  std::unordered_map<int32_t, Stream> streams_;
  std::vector<std::pair<int32_t, uint32_t>> resets_;
  std::vector<Event> events_;

  // The block of headers that is arriving. Blocks cannot interleave.
  Event block_ = {.kind = Event::kHeaders};
  uint64_t block_size_ = 0;
  uint64_t block_limit_ = 0;

  const uint8_t* input_ = nullptr;
  OwnedBytes output_;
  size_t output_size_ = 0;

  uint64_t unsent_ = 0;
  int64_t frames_received_ = 0;
  int64_t frames_sent_ = 0;
  uint64_t invalid_frames_ = 0;
  uint64_t rejected_streams_ = 0;
  uint64_t resets_since_send_ = 0;
  int expected_goaways_ = 0;
};

}  // namespace gyre::http2

#endif  // GYRE_SRC_MODULES_HTTP2_ENGINE_H_
