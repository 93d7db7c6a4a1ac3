#include "src/modules/http2/engine.h"

#include <algorithm>
#include <cstring>

namespace gyre::http2 {
namespace {

constexpr size_t kFrameHeaderSize = 9;
constexpr size_t kOutputGoal = size_t{1} << 20;
constexpr uint64_t kBytesPerMegabyte = 1'000'000;
// What a stream is taken to cost against the session's memory, beyond its unsent body.
constexpr uint64_t kStreamCost = 1000;
// As RFC 9113 counts the size of a list of headers.
constexpr uint64_t kFieldCost = 32;
constexpr uint32_t kLargestHeaderList = (1 << 24) - 1;

enum Padding : uint8_t { kNoPadding, kAligned, kFull };

std::string Text(const uint8_t* data, size_t size) {
  return size == 0 ? std::string() : std::string(reinterpret_cast<const char*>(data), size);
}

int32_t SubjectOf(const nghttp2_frame* frame) {
  return frame->hd.type == NGHTTP2_PUSH_PROMISE ? frame->push_promise.promised_stream_id
                                                : frame->hd.stream_id;
}

}  // namespace

template <typename Result, typename... Args, Result (Engine::*Method)(Args...)>
struct Engine::Member<Method> {
  static Result Call(nghttp2_session* /*session*/, Args... args, void* self) {
    return (static_cast<Engine*>(self)->*Method)(args...);
  }
};

Engine::Engine(const Options& options) : options_(options) {
  nghttp2_session_callbacks* calls = nullptr;
  if (nghttp2_session_callbacks_new(&calls) != 0) return;
  const Owned<nghttp2_session_callbacks, nghttp2_session_callbacks_del> owned_calls(calls);
  nghttp2_session_callbacks_set_on_begin_headers_callback(calls,
                                                          Member<&Engine::OnBeginHeaders>::Call);
  nghttp2_session_callbacks_set_on_header_callback(calls, Member<&Engine::OnHeader>::Call);
  nghttp2_session_callbacks_set_on_frame_recv_callback(calls, Member<&Engine::OnFrame>::Call);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(calls, Member<&Engine::OnChunk>::Call);
  nghttp2_session_callbacks_set_on_stream_close_callback(calls, Member<&Engine::OnClose>::Call);
  nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(
      calls, Member<&Engine::OnInvalidFrame>::Call);
  nghttp2_session_callbacks_set_error_callback2(calls, Member<&Engine::OnError>::Call);
  nghttp2_session_callbacks_set_on_frame_send_callback(calls, Member<&Engine::OnSent>::Call);
  nghttp2_session_callbacks_set_on_frame_not_send_callback(calls, Member<&Engine::OnNotSent>::Call);
  nghttp2_session_callbacks_set_send_data_callback(calls, Member<&Engine::OnSendData>::Call);
  // As in Node, a field with a forbidden character is dropped, and its message is kept.
  nghttp2_session_callbacks_set_on_invalid_header_callback2(calls, [](auto...) { return 0; });
  if (options.padding != kNoPadding) {
    nghttp2_session_callbacks_set_select_padding_callback2(calls, Member<&Engine::OnPadding>::Call);
  }

  nghttp2_option* option = nullptr;
  if (nghttp2_option_new(&option) != 0) return;
  const Owned<nghttp2_option, nghttp2_option_del> owned_option(option);
  nghttp2_option_set_no_auto_window_update(option, 1);
  nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(
      option, options.checks_whitespace ? 0 : 1);
  nghttp2_option_set_max_deflate_dynamic_table_size(option, options.deflate_table_size);
  nghttp2_option_set_max_send_header_block_length(option, options.max_sent_header_bytes);
  nghttp2_option_set_max_settings(option, options.max_settings);
  nghttp2_option_set_max_reserved_remote_streams(option, options.max_reserved_streams);
  nghttp2_option_set_peer_max_concurrent_streams(option, options.peer_max_streams);
  nghttp2_option_set_stream_reset_rate_limit(option, options.reset_burst, options.reset_rate);
  if (!options.is_server) {
    nghttp2_option_set_builtin_recv_extension_type(option, NGHTTP2_ALTSVC);
    nghttp2_option_set_builtin_recv_extension_type(option, NGHTTP2_ORIGIN);
  }
  nghttp2_session* session = nullptr;
  auto* create = options.is_server ? nghttp2_session_server_new2 : nghttp2_session_client_new2;
  if (create(&session, calls, this, option) == 0) session_.reset(session);
}

std::vector<Event> Engine::Receive(std::span<const uint8_t> input) {
  input_ = input.data();
  const nghttp2_ssize result = nghttp2_session_mem_recv2(session(), input.data(), input.size());
  if (result < 0) {
    // Our callbacks fail only when the peer has passed a limit.
    const int64_t error =
        result == NGHTTP2_ERR_CALLBACK_FAILURE ? nghttp2_ssize{NGHTTP2_ERR_FLOODED} : result;
    events_.push_back({.kind = Event::kFailure, .numbers = {error, IsNoisy() ? 1 : 0}});
  }
  return std::exchange(events_, {});
}

bool Engine::HasMemory() const {
  const uint64_t used = unsent_ + block_size_ + (streams_.size() * kStreamCost);
  return used < options_.max_megabytes * kBytesPerMegabyte;
}

void Engine::AddStream(int32_t id) {
  const uint32_t announced =
      nghttp2_session_get_local_settings(session(), NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE);
  streams_[id] = {.max_header_bytes = std::min(announced, kLargestHeaderList)};
}

int Engine::Refuse(int32_t id) {
  nghttp2_submit_rst_stream(session(), NGHTTP2_FLAG_NONE, id, NGHTTP2_ENHANCE_YOUR_CALM);
  return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
}

int Engine::OnBeginHeaders(const nghttp2_frame* frame) {
  const int32_t id = SubjectOf(frame);
  const bool is_promise = frame->hd.type == NGHTTP2_PUSH_PROMISE;
  block_ = {.kind = is_promise ? Event::kPromise : Event::kHeaders, .id = id};
  block_size_ = 0;
  if (!streams_.contains(id)) {
    if (!HasMemory()) {
      const bool gives_up =
          options_.max_rejected_streams > 0 && ++rejected_streams_ > options_.max_rejected_streams;
      return gives_up ? NGHTTP2_ERR_CALLBACK_FAILURE : Refuse(id);
    }
    rejected_streams_ = 0;
    AddStream(id);
  }
  block_limit_ = std::min<uint64_t>(streams_.at(id).max_header_bytes,
                                    options_.max_megabytes * kBytesPerMegabyte);
  return 0;
}

int Engine::OnHeader(const nghttp2_frame* frame, const uint8_t* name, size_t name_size,
                     const uint8_t* value, size_t value_size, uint8_t flags) {
  constexpr size_t kUsualTexts = 16;
  block_size_ += name_size + value_size + kFieldCost;
  if (block_.texts.size() / 2 >= options_.max_header_pairs || block_size_ > block_limit_) {
    return Refuse(SubjectOf(frame));
  }
  if ((flags & NGHTTP2_NV_FLAG_NO_INDEX) != 0) block_.marks.push_back(block_.texts.size());
  block_.texts.reserve(kUsualTexts);
  block_.texts.push_back(Text(name, name_size));
  block_.texts.push_back(Text(value, value_size));
  return 0;
}

int Engine::OnFrame(const nghttp2_frame* frame) {
  ++frames_received_;
  const int32_t id = frame->hd.stream_id;
  const uint8_t flags = frame->hd.flags;
  const bool is_ack = (flags & NGHTTP2_FLAG_ACK) != 0;
  switch (frame->hd.type) {
    case NGHTTP2_HEADERS:
    case NGHTTP2_PUSH_PROMISE:
      block_.numbers = {flags, id};
      events_.push_back(std::exchange(block_, {.kind = Event::kHeaders}));
      block_size_ = 0;
      return 0;
    case NGHTTP2_DATA:
      if ((flags & NGHTTP2_FLAG_END_STREAM) == 0) {
        return frame->hd.length == 0 ? CountInvalidFrame() : 0;
      }
      events_.push_back({.kind = Event::kEnd, .id = id});
      return 0;
    case NGHTTP2_RST_STREAM:
      // nghttp2's own limit only queues a GOAWAY, which a peer that never reads would not let out.
      return options_.is_server && ++resets_since_send_ > options_.reset_burst
                 ? NGHTTP2_ERR_CALLBACK_FAILURE
                 : 0;
    case NGHTTP2_SETTINGS:
      events_.push_back({.kind = is_ack ? Event::kSettingsAck : Event::kSettings});
      for (const auto& [setting, value] : std::span(frame->settings.iv, frame->settings.niv)) {
        events_.back().marks.push_back(setting);
        events_.back().marks.push_back(value);
      }
      return 0;
    case NGHTTP2_PING:
      events_.push_back({.kind = Event::kPing,
                         .numbers = {is_ack ? 1 : 0},
                         .texts = {Text(frame->ping.opaque_data, sizeof frame->ping.opaque_data)}});
      return 0;
    case NGHTTP2_GOAWAY:
      events_.push_back(
          {.kind = Event::kGoaway,
           .id = frame->goaway.last_stream_id,
           .numbers = {frame->goaway.error_code},
           .texts = {Text(frame->goaway.opaque_data, frame->goaway.opaque_data_len)}});
      return 0;
    default:
      OnExtension(frame);
      return 0;
  }
}

void Engine::OnExtension(const nghttp2_frame* frame) {
  if (frame->hd.type == NGHTTP2_ALTSVC) {
    const auto& service = *static_cast<const nghttp2_ext_altsvc*>(frame->ext.payload);
    events_.push_back({.kind = Event::kAltSvc,
                       .id = frame->hd.stream_id,
                       .texts = {Text(service.origin, service.origin_len),
                                 Text(service.field_value, service.field_value_len)}});
  } else if (frame->hd.type == NGHTTP2_ORIGIN) {
    const auto& list = *static_cast<const nghttp2_ext_origin*>(frame->ext.payload);
    events_.push_back({.kind = Event::kOrigins});
    for (const auto& [origin, size] : std::span(list.ov, list.nov)) {
      events_.back().texts.push_back(Text(origin, size));
    }
  }
}

// Only a stream's own window holds its peer back, so that one unread stream stalls no other.
int Engine::OnChunk(uint8_t /*flags*/, int32_t id, const uint8_t* data, size_t size) {
  events_.push_back(
      {.kind = Event::kData, .id = id, .numbers = {data - input_, static_cast<int64_t>(size)}});
  return nghttp2_session_consume_connection(session(), size);
}

int Engine::OnClose(int32_t id, uint32_t code) {
  const auto stream = streams_.extract(id);
  if (stream.empty()) return 0;
  unsent_ -= stream.mapped().unsent;
  events_.push_back({.kind = Event::kClose, .id = id, .numbers = {code}});
  return 0;
}

// Node takes one more than its option says.
bool Engine::IsNoisy() const { return invalid_frames_ > uint64_t{options_.max_invalid_frames} + 1; }

int Engine::CountInvalidFrame() {
  ++invalid_frames_;
  return IsNoisy() ? NGHTTP2_ERR_CALLBACK_FAILURE : 0;
}

int Engine::OnInvalidFrame(const nghttp2_frame* /*frame*/, int error) {
  if (const int status = CountInvalidFrame(); status != 0) return status;
  if (nghttp2_is_fatal(error) != 0 || error == NGHTTP2_ERR_STREAM_CLOSED ||
      error == NGHTTP2_ERR_PROTO) {
    events_.push_back({.kind = Event::kFailure, .numbers = {error}});
  }
  return 0;
}

// The peer does not speak HTTP/2.
int Engine::OnError(int error, const char* /*message*/, size_t /*size*/) {
  if (error == NGHTTP2_ERR_SETTINGS_EXPECTED) {
    events_.push_back({.kind = Event::kFailure, .numbers = {NGHTTP2_ERR_PROTO}});
  }
  return 0;
}

// nghttp2 gives up on some peers with no other word than this, as when they reset too many streams.
int Engine::OnSent(const nghttp2_frame* frame) {
  ++frames_sent_;
  if (frame->hd.type == NGHTTP2_GOAWAY && frame->goaway.error_code != NGHTTP2_NO_ERROR &&
      --expected_goaways_ < 0) {
    events_.push_back({.kind = Event::kFailure, .numbers = {NGHTTP2_ERR_PROTO}});
  }
  return 0;
}

int Engine::OnNotSent(const nghttp2_frame* frame, int error) {
  if (error != NGHTTP2_ERR_SESSION_CLOSING && error != NGHTTP2_ERR_STREAM_CLOSED &&
      error != NGHTTP2_ERR_STREAM_CLOSING && error != NGHTTP2_ERR_CANCEL) {
    events_.push_back(
        {.kind = Event::kNotSent, .id = frame->hd.stream_id, .numbers = {frame->hd.type, error}});
  }
  // nghttp2 has no stream to close for a promise that it never made.
  if (frame->hd.type != NGHTTP2_PUSH_PROMISE) return 0;
  return OnClose(SubjectOf(frame), NGHTTP2_CANCEL);
}

nghttp2_ssize Engine::OnPadding(const nghttp2_frame* frame, size_t most) {
  constexpr size_t kAlignment = 8;
  const size_t gap =
      (kAlignment - ((frame->hd.length + kFrameHeaderSize) % kAlignment)) % kAlignment;
  const size_t size = options_.padding == kFull ? most : std::min(frame->hd.length + gap, most);
  return static_cast<nghttp2_ssize>(size);
}

nghttp2_data_provider2 Engine::Provider() {
  return {.source = {}, .read_callback = Member<&Engine::OnRead>::Call};
}

int Engine::Request(std::span<const nghttp2_nv> fields, bool ends) {
  const nghttp2_data_provider2 body = Provider();
  const int32_t id = nghttp2_submit_request2(session(), nullptr, fields.data(), fields.size(),
                                             ends ? nullptr : &body, nullptr);
  if (id > 0) AddStream(id);
  return id;
}

int Engine::Respond(int32_t id, std::span<const nghttp2_nv> fields, bool ends) {
  const nghttp2_data_provider2 body = Provider();
  return nghttp2_submit_response2(session(), id, fields.data(), fields.size(),
                                  ends ? nullptr : &body);
}

int Engine::Promise(int32_t id, std::span<const nghttp2_nv> fields) {
  const int32_t promised = nghttp2_submit_push_promise(session(), NGHTTP2_FLAG_NONE, id,
                                                       fields.data(), fields.size(), nullptr);
  if (promised > 0) AddStream(promised);
  return promised;
}

// Some browsers fail on an empty block of trailers, so empty data ends the stream in its place.
int Engine::Trail(int32_t id, std::span<const nghttp2_nv> fields) {
  if (!fields.empty()) return nghttp2_submit_trailer(session(), id, fields.data(), fields.size());
  const nghttp2_data_provider2 body = Provider();
  Offer(id, 0, Ending::kPlain);
  return nghttp2_submit_data2(session(), NGHTTP2_FLAG_END_STREAM, id, &body);
}

void Engine::Offer(int32_t id, uint64_t size, Ending ending) {
  const auto found = streams_.find(id);
  if (found == streams_.end()) return;
  found->second.unsent += size;
  found->second.ending = ending;
  unsent_ += size;
  nghttp2_session_resume_data(session(), id);
}

nghttp2_ssize Engine::OnRead(int32_t id, uint8_t* /*space*/, size_t most, uint32_t* flags,
                             nghttp2_data_source* /*source*/) {
  const auto found = streams_.find(id);
  if (found == streams_.end()) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  Stream& stream = found->second;
  const uint64_t size = std::min<uint64_t>(most, stream.unsent);
  if (size == 0 && stream.ending == Ending::kNotYet) return NGHTTP2_ERR_DEFERRED;
  if (size > 0) *flags |= NGHTTP2_DATA_FLAG_NO_COPY;
  stream.unsent -= size;
  unsent_ -= size;
  if (stream.unsent == 0 && stream.ending != Ending::kNotYet) *flags |= NGHTTP2_DATA_FLAG_EOF;
  if (stream.unsent == 0 && stream.ending == Ending::kWithTrailers) {
    *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
    events_.push_back({.kind = Event::kWantsTrailers, .id = id});
  }
  return static_cast<nghttp2_ssize>(size);
}

uint8_t* Engine::Extend(size_t size) {
  constexpr size_t kLeastRoom = 1024;
  const size_t needed = output_size_ + size;
  if (needed > output_.size() && !output_.Resize(std::max(2 * needed, kLeastRoom))) return nullptr;
  return output_.data() + std::exchange(output_size_, needed);
}

int Engine::OnSendData(nghttp2_frame* frame, const uint8_t* header, size_t size,
                       nghttp2_data_source* /*source*/) {
  // It counts the byte that gives its length, which comes before the data.
  const size_t padding = frame->data.padlen;
  uint8_t* at = Extend(kFrameHeaderSize + size + padding);
  if (at == nullptr) return NGHTTP2_ERR_CALLBACK_FAILURE;
  at = std::copy_n(header, kFrameHeaderSize, at);
  if (padding > 0) {
    *at++ = static_cast<uint8_t>(padding - 1);
    std::memset(at + size, 0, padding - 1);
  }
  events_.push_back({.kind = Event::kHole,
                     .id = frame->hd.stream_id,
                     .numbers = {at - output_.data(), static_cast<int64_t>(size)}});
  return output_size_ < kOutputGoal ? 0 : NGHTTP2_ERR_PAUSE;
}

void Engine::Drain() {
  for (nghttp2_ssize size = 1; size > 0 && output_size_ < kOutputGoal;) {
    const uint8_t* data = nullptr;
    size = nghttp2_session_mem_send2(session(), &data);
    if (size > 0) {
      uint8_t* at = Extend(size);
      if (at == nullptr) {
        size = NGHTTP2_ERR_NOMEM;
      } else {
        std::memcpy(at, data, size);
      }
    }
    if (size < 0) events_.push_back({.kind = Event::kFailure, .numbers = {size}});
  }
}

std::vector<Event> Engine::Send(OwnedBytes& output) {
  resets_since_send_ = 0;
  Drain();
  // A stream that ends well must not be cut short because others have filled the output.
  const bool is_drained = output_size_ < kOutputGoal;
  const size_t submitted = std::erase_if(resets_, [&](const auto& reset) {
    if (!is_drained && reset.second == NGHTTP2_NO_ERROR) return false;
    if (streams_.contains(reset.first)) {
      nghttp2_submit_rst_stream(session(), NGHTTP2_FLAG_NONE, reset.first, reset.second);
    }
    return true;
  });
  if (submitted > 0) Drain();
  if (output_size_ > 0 && output_.Resize(std::exchange(output_size_, 0))) {
    output = std::exchange(output_, {});
  }
  return std::exchange(events_, {});
}

}  // namespace gyre::http2
