// binding('http2'): the engine of a connection, for lib/protocols/http2. Text is Latin-1. A
// negative number among the results is an error of nghttp2's.

#include <v8-context.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/modules/http2/engine.h"

namespace gyre {
namespace {

using http2::Engine;
using http2::Event;
using Texts = std::vector<v8::Local<v8::String>>;

struct JsEngine final : Native<JsEngine> {
  std::optional<Engine> engine;
};

}  // namespace

// A closed engine is a mismatch.
template <>
struct bind::FromJs<Engine> {
  static std::optional<std::reference_wrapper<Engine>> Convert(v8::Isolate* isolate,
                                                               v8::Local<v8::Value> value) {
    const std::optional<JsEngine*> self = FromJs<JsEngine*>::Convert(isolate, value);
    if (!self || !(*self)->engine) return std::nullopt;
    return std::ref(*(*self)->engine);
  }
};

// One flat array, with six places for each event: its kind, id, two numbers, texts and marks.
template <>
struct bind::ToJs<std::vector<Event>> {
  static MaybeValue Convert(v8::Isolate* isolate, std::vector<Event> events) {
    v8::LocalVector<v8::Value> places(isolate);
    const v8::Local<v8::Value> nothing = v8::Undefined(isolate);
    for (Event& event : events) {
      for (const int64_t number :
           {int64_t{event.kind}, int64_t{event.id}, event.numbers[0], event.numbers[1]}) {
        places.push_back(v8::Number::New(isolate, static_cast<double>(number)));
      }
      places.push_back(event.texts.empty() ? nothing : ToTexts(isolate, event));
      places.push_back(event.marks.empty() ? nothing
                                           : ToValue(isolate, event.marks).ToLocalChecked());
    }
    return v8::Array::New(isolate, places.data(), places.size());
  }

 private:
  static v8::Local<v8::Value> ToTexts(v8::Isolate* isolate, const Event& event) {
    v8::LocalVector<v8::Value> texts(isolate);
    texts.reserve(event.texts.size());
    for (const std::string& text : event.texts) {
      // Names become keys.
      const bool is_name = event.kind == Event::kHeaders && texts.size() % 2 == 0;
      const auto type = is_name ? v8::NewStringType::kInternalized : v8::NewStringType::kNormal;
      texts.push_back(v8::String::NewFromOneByte(isolate,
                                                 reinterpret_cast<const uint8_t*>(text.data()),
                                                 type, static_cast<int>(text.size()))
                          .ToLocalChecked());
    }
    return v8::Array::New(isolate, texts.data(), texts.size());
  }
};

namespace {

// The bytes of some strings, end to end.
class Latin1 {
 public:
  Latin1(v8::Isolate* isolate, const Texts& texts) {
    size_t size = 0;
    for (const auto text : texts) size += text->Length();
    bytes_.resize(size + 1);
    pieces_.reserve(texts.size());
    uint8_t* at = bytes_.data();
    for (const auto text : texts) {
      const uint32_t length = text->Length();
      text->WriteOneByteV2(isolate, 0, length, at);
      pieces_.emplace_back(at, length);
      at += length;
    }
  }

  const std::vector<Bytes>& pieces() const { return pieces_; }

 private:
  std::vector<uint8_t> bytes_;
  std::vector<Bytes> pieces_;
};

std::unique_ptr<JsEngine> Create(v8::Isolate* isolate, bool is_server,
                                 v8::Local<v8::Object> given) {
  auto read = [&](const char* name) -> uint32_t {
    v8::Local<v8::Value> value;
    const bool is_set =
        given->Get(isolate->GetCurrentContext(), bind::Intern(isolate, name)).ToLocal(&value);
    return is_set && value->IsUint32() ? value.As<v8::Uint32>()->Value() : 0;
  };
  auto self = std::make_unique<JsEngine>();
  self->engine.emplace(http2::Options{
      .is_server = is_server,
      .checks_whitespace = read("strictFieldWhitespaceValidation") != 0,
      .padding = read("paddingStrategy"),
      .deflate_table_size = read("maxDeflateDynamicTableSize"),
      .max_header_pairs = read("maxHeaderListPairs"),
      .max_sent_header_bytes = read("maxSendHeaderBlockLength"),
      .max_settings = read("maxSettings"),
      .max_reserved_streams = read("maxReservedRemoteStreams"),
      .peer_max_streams = read("peerMaxConcurrentStreams"),
      .max_invalid_frames = read("maxSessionInvalidFrames"),
      .max_rejected_streams = read("maxSessionRejectedStreams"),
      .max_megabytes = read("maxSessionMemory"),
      .reset_burst = read("streamResetBurst"),
      .reset_rate = read("streamResetRate"),
  });
  if (self->engine->session() == nullptr) return nullptr;
  return self;
}

void Close(JsEngine& self) { self.engine.reset(); }

std::vector<Event> Receive(Engine& engine, Bytes input) { return engine.Receive(input); }

std::pair<std::optional<OwnedBytes>, std::vector<Event>> Send(Engine& engine) {
  OwnedBytes output;
  std::vector<Event> events = engine.Send(output);
  if (output.size() == 0) return {std::nullopt, std::move(events)};
  return {std::move(output), std::move(events)};
}

// In the order of BLOCKS in lib/protocols/http2/wire.js.
enum Block : uint8_t { kRequest, kResponse, kInformation, kPromise, kTrailers };

// `texts` are names and values in turn. `sensitive` has the places of some of the names.
int SubmitHeaders(v8::Isolate* isolate, Engine& engine, int block, int32_t id, const Texts& texts,
                  const std::optional<std::vector<uint32_t>>& sensitive, bool ends) {
  const Latin1 bytes(isolate, texts);
  std::vector<nghttp2_nv> fields(texts.size() / 2);
  for (size_t i = 0; i < fields.size(); ++i) {
    const Bytes name = bytes.pieces()[2 * i];
    const Bytes value = bytes.pieces()[(2 * i) + 1];
    fields[i] = {name.data(), value.data(), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE};
  }
  for (const uint32_t place : sensitive.value_or(std::vector<uint32_t>())) {
    if (place / 2 < fields.size()) fields[place / 2].flags = NGHTTP2_NV_FLAG_NO_INDEX;
  }
  switch (block) {
    case kRequest:
      return engine.Request(fields, ends);
    case kResponse:
      return engine.Respond(id, fields, ends);
    case kPromise:
      return engine.Promise(id, fields);
    case kTrailers:
      return engine.Trail(id, fields);
    default:
      return nghttp2_submit_headers(engine.session(), NGHTTP2_FLAG_NONE, id, nullptr, fields.data(),
                                    fields.size(), nullptr);
  }
}

void Offer(Engine& engine, int32_t id, uint64_t size, bool ends, bool with_trailers) {
  const auto ending = with_trailers ? Engine::Ending::kWithTrailers : Engine::Ending::kPlain;
  engine.Offer(id, size, ends ? ending : Engine::Ending::kNotYet);
}

void Reset(Engine& engine, int32_t id, uint32_t code) { engine.Reset(id, code); }

int Consume(Engine& engine, int32_t id, size_t size) {
  return nghttp2_session_consume_stream(engine.session(), id, size);
}

// Ids and values in turn.
int SubmitSettings(Engine& engine, const std::vector<uint32_t>& numbers) {
  std::vector<nghttp2_settings_entry> entries(numbers.size() / 2);
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i] = {.settings_id = static_cast<int32_t>(numbers[2 * i]),
                  .value = numbers[(2 * i) + 1]};
  }
  return nghttp2_submit_settings(engine.session(), NGHTTP2_FLAG_NONE, entries.data(),
                                 entries.size());
}

int Ping(Engine& engine, Bytes payload) {
  if (payload.size() != sizeof(nghttp2_ping::opaque_data)) return NGHTTP2_ERR_INVALID_ARGUMENT;
  return nghttp2_submit_ping(engine.session(), NGHTTP2_FLAG_NONE, payload.data());
}

// Without a last stream, it is the last that was processed.
int Goaway(Engine& engine, uint32_t code, int32_t last_id, std::optional<Bytes> payload) {
  if (last_id <= 0) last_id = nghttp2_session_get_last_proc_stream_id(engine.session());
  if (code != NGHTTP2_NO_ERROR) engine.ExpectGoaway();
  const Bytes data = payload.value_or(Bytes());
  return nghttp2_submit_goaway(engine.session(), NGHTTP2_FLAG_NONE, last_id, code, data.data(),
                               data.size());
}

int Terminate(Engine& engine, uint32_t code) {
  return nghttp2_session_terminate_session(engine.session(), code);
}

int AltSvc(v8::Isolate* isolate, Engine& engine, int32_t id, v8::Local<v8::String> origin,
           v8::Local<v8::String> value) {
  const Latin1 bytes(isolate, {origin, value});
  const auto& pieces = bytes.pieces();
  return nghttp2_submit_altsvc(engine.session(), NGHTTP2_FLAG_NONE, id, pieces[0].data(),
                               pieces[0].size(), pieces[1].data(), pieces[1].size());
}

int Origins(v8::Isolate* isolate, Engine& engine, const Texts& origins) {
  const Latin1 bytes(isolate, origins);
  std::vector<nghttp2_origin_entry> entries;
  for (const Bytes origin : bytes.pieces()) entries.push_back({origin.data(), origin.size()});
  return nghttp2_submit_origin(engine.session(), NGHTTP2_FLAG_NONE, entries.data(), entries.size());
}

int SetNextStreamId(Engine& engine, int32_t id) {
  return nghttp2_session_set_next_stream_id(engine.session(), id);
}

int SetWindowSize(Engine& engine, int32_t size) {
  return nghttp2_session_set_local_window_size(engine.session(), NGHTTP2_FLAG_NONE, 0, size);
}

std::vector<int64_t> SessionState(Engine& engine) {
  nghttp2_session* session = engine.session();
  return {nghttp2_session_get_effective_local_window_size(session),
          nghttp2_session_get_effective_recv_data_length(session),
          nghttp2_session_get_next_stream_id(session),
          nghttp2_session_get_local_window_size(session),
          nghttp2_session_get_last_proc_stream_id(session),
          nghttp2_session_get_remote_window_size(session),
          static_cast<int64_t>(nghttp2_session_get_outbound_queue_size(session)),
          static_cast<int64_t>(nghttp2_session_get_hd_deflate_dynamic_table_size(session)),
          static_cast<int64_t>(nghttp2_session_get_hd_inflate_dynamic_table_size(session))};
}

// Its state, whether each side has closed, and its window. Nothing unless it is open.
std::optional<std::vector<int>> StreamState(Engine& engine, int32_t id) {
  nghttp2_session* session = engine.session();
  nghttp2_stream* stream = id > 0 ? nghttp2_session_find_stream(session, id) : nullptr;
  if (stream == nullptr) return std::nullopt;
  return std::vector<int>{nghttp2_stream_get_state(stream),
                          nghttp2_session_get_stream_local_close(session, id),
                          nghttp2_session_get_stream_remote_close(session, id),
                          nghttp2_session_get_stream_local_window_size(session, id)};
}

std::pair<int64_t, int64_t> FrameCounts(Engine& engine) {
  return {engine.frames_received(), engine.frames_sent()};
}

const char* DescribeError(int error) { return nghttp2_strerror(error); }

constexpr Binding kFunctions[] = {Bind<&Create>("create"),
                                  Bind<&Close>("close"),
                                  Bind<&Receive>("receive"),
                                  Bind<&Send>("send"),
                                  Bind<&SubmitHeaders>("submitHeaders"),
                                  Bind<&Offer>("offer"),
                                  Bind<&Reset>("reset"),
                                  Bind<&Consume>("consume"),
                                  Bind<&SubmitSettings>("submitSettings"),
                                  Bind<&Ping>("ping"),
                                  Bind<&Goaway>("goaway"),
                                  Bind<&Terminate>("terminate"),
                                  Bind<&AltSvc>("altSvc"),
                                  Bind<&Origins>("origins"),
                                  Bind<&SetNextStreamId>("setNextStreamId"),
                                  Bind<&SetWindowSize>("setWindowSize"),
                                  Bind<&SessionState>("sessionState"),
                                  Bind<&StreamState>("streamState"),
                                  Bind<&FrameCounts>("frameCounts"),
                                  Bind<&DescribeError>("describeError")};
const Facility kHttp2("http2", kFunctions);

}  // namespace
}  // namespace gyre
