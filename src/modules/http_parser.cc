// HTTP/1.1 framing, on Beast. Each call takes one step through the input: a whole head, one piece
// of body, or the trailers. It calls no JavaScript and keeps no input: bytes that it has not
// consumed must be offered again. lib/protocols/http/reader.js is the other half.

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "src/bind/bind.h"
#include "src/bind/native.h"

// Without exceptions, Boost leaves these to the program. Only a broken invariant reaches them.
namespace boost {
void throw_exception(const std::exception& /*error*/) { std::abort(); }
void throw_exception(const std::exception& /*error*/, const source_location& /*where*/) {
  std::abort();
}
}  // namespace boost

namespace gyre {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using boost::beast::iequals;
using Text = boost::beast::string_view;

enum Flag : uint16_t {
  kHead = 1 << 0,
  kEnd = 1 << 1,
  kKeepAlive = 1 << 2,
  kUpgrade = 1 << 3,
  kUntilEof = 1 << 4,
  kHasHost = 1 << 5,
  kHasExpect = 1 << 6,
  kHasLength = 1 << 7,
  kHasCoding = 1 << 8,
  kChunked = 1 << 9,
  kInTrailers = 1 << 10,
};

enum class Problem : uint8_t { kNone, kSyntax, kHeadTooLarge, kExtensionsTooLarge };

// What one step found, laid out as the Int32Array that JavaScript reads.
struct Step {
  int32_t consumed = 0;  // With a problem: up to the line that has it.
  int32_t flags = 0;
  int32_t problem = 0;
  int32_t version = 0;
  int32_t status = 0;
  int32_t body_size = 0;  // The body is the last of what was consumed.
};

constexpr size_t kMaxChunkExtensions = 16 * 1024;
constexpr size_t kMaxInput = size_t{1} << 30;
// Small enough that the text of any head fits in a JavaScript string.
constexpr uint32_t kMaxHeadLimit = 1 << 26;

bool EndsInChunked(Text codings) {
  Text last = codings.substr(codings.rfind(',') + 1);
  last.remove_prefix(std::min(last.find_first_not_of(" \t"), last.size()));
  return iequals(last, "chunked");
}

// One message. Its start line and fields collect in `text`, each item ending in a line feed.
template <bool kIsRequest>
class Message final : public http::basic_parser<kIsRequest> {
 public:
  Message(std::string& text, uint32_t head_limit, bool bodiless)
      : text_(text), head_limit_(head_limit) {
    // The limit that users set leaves out punctuation, of which a field has at least three bytes.
    this->header_limit((head_limit * 5) + 64);
    this->body_limit(boost::none);
    this->skip(bodiless);
    text_.clear();
  }

  Step Advance(Text input) {
    step_ = {};
    input_end_ = input.end();
    const bool had_head = this->is_header_done();
    Problem problem = Problem::kNone;
    size_t used = 0;
    while (used < input.size() && !this->is_done() && step_.body_size == 0) {
      const Text rest = input.substr(used);
      if (AwaitsChunkLine(rest)) {
        if (rest.size() > kMaxChunkExtensions + 32) problem = Problem::kExtensionsTooLarge;
        break;
      }
      error_code error;
      used += this->put(boost::asio::const_buffer(rest.data(), rest.size()), error);
      if (error) problem = Classify(error, input.size() - used);
      if (error || !had_head) break;
    }
    if (!had_head && this->is_header_done()) step_.flags |= HeadFlags();
    if (this->is_done()) step_.flags |= kEnd;
    if (in_trailers_) step_.flags |= kInTrailers;
    step_.consumed = static_cast<int32_t>(used);
    step_.problem = static_cast<int32_t>(problem);
    return step_;
  }

 private:
  // Beast's own limit on an unfinished chunk line is lower than ours, so it sees only whole ones.
  bool AwaitsChunkLine(Text rest) const {
    return this->is_header_done() && this->chunked() && chunk_left_ == 0 && !in_trailers_ &&
           rest.size() > 64 && rest.find('\n', 2) == Text::npos;
  }

  Problem Classify(const error_code& error, size_t unparsed) const {
    if (error == http::error::body_limit) return Problem::kExtensionsTooLarge;
    if (error == http::error::header_limit) return Problem::kHeadTooLarge;
    if (error != http::error::need_more) return Problem::kSyntax;
    const bool in_fields = !this->is_header_done() || in_trailers_;
    // The unfinished line may hold ": " and its line end, or a method and a version.
    const size_t punctuation = counted_ == 0 ? 24 : 4;
    return in_fields && counted_ + unparsed >= head_limit_ + punctuation ? Problem::kHeadTooLarge
                                                                         : Problem::kNone;
  }

  int32_t HeadFlags() const {
    return kHead | (seen_ & ~kUpgrade) | (this->keep_alive() ? kKeepAlive : 0) |
           (this->upgrade() ? seen_ & kUpgrade : 0) | (this->need_eof() ? kUntilEof : 0) |
           (this->chunked() ? kChunked : 0);
  }

  void Keep(Text item, error_code& error) {
    counted_ += item.size();
    if (counted_ >= head_limit_) error = http::error::header_limit;
    text_.append(item.data(), item.size()).push_back('\n');
  }

  // Refuses what Beast lets pass but two parties might frame differently.
  bool IsAmbiguous(http::field name, Text spelling, Text value) const {
    // Beast has looked one byte past the line, so that byte exists.
    const Text rest(spelling.data(), input_end_);
    const char next = rest[rest.find('\n') + 1];
    if (next == ' ' || next == '\t') return true;
    if (name == http::field::content_length) {
      return (seen_ & (kHasLength | kHasCoding)) != 0 || value.find(',') != Text::npos;
    }
    if (name != http::field::transfer_encoding) return false;
    return in_trailers_ || value.empty() || this->chunked() != EndsInChunked(value);
  }

  void on_request_impl(http::verb /*verb*/, Text method, Text target, int version,
                       error_code& error) override {
    step_.version = version;
    text_.append(method.data(), method.size()).push_back('\n');
    Keep(target, error);
  }

  void on_response_impl(int status, Text reason, int version, error_code& error) override {
    step_.version = version;
    step_.status = status;
    Keep(reason, error);
  }

  void on_field_impl(http::field name, Text spelling, Text value, error_code& error) override {
    if (IsAmbiguous(name, spelling, value)) error = http::error::bad_value;
    if (name == http::field::host) seen_ |= kHasHost;
    if (name == http::field::expect) seen_ |= kHasExpect;
    if (name == http::field::content_length) seen_ |= kHasLength;
    if (name == http::field::transfer_encoding) seen_ |= kHasCoding;
    if (name == http::field::upgrade && !value.empty()) seen_ |= kUpgrade;
    Keep(spelling, error);
    Keep(value, error);
  }

  void on_trailer_field_impl(http::field name, Text spelling, Text value,
                             error_code& error) override {
    on_field_impl(name, spelling, value, error);
  }

  void on_chunk_header_impl(uint64_t size, Text extensions, error_code& error) override {
    if (extensions.size() > kMaxChunkExtensions + 1) error = http::error::body_limit;
    // Parsers disagree about spaces here, so none may stand outside a quoted value.
    if (extensions.substr(0, extensions.find('"')).find_first_of(" \t") != Text::npos) {
      error = http::error::bad_chunk_extension;
    }
    chunk_left_ = size;
    in_trailers_ = size == 0 && !error;
  }

  size_t on_body_impl(Text body, error_code& /*error*/) override {
    step_.body_size = static_cast<int32_t>(body.size());
    return body.size();
  }

  size_t on_chunk_body_impl(uint64_t left, Text body, error_code& error) override {
    chunk_left_ = left - body.size();
    return on_body_impl(body, error);
  }

  void on_body_init_impl(const boost::optional<uint64_t>& /*size*/,
                         error_code& /*error*/) override {
    text_.clear();
  }

  void on_header_impl(error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  std::string& text_;
  const size_t head_limit_;
  const char* input_end_ = nullptr;
  size_t counted_ = 0;
  uint64_t chunk_left_ = 0;
  int32_t seen_ = 0;
  bool in_trailers_ = false;
  Step step_;
};

// One direction of a connection.
class Parser : public Native<Parser> {
 public:
  // Starts a new message. An unfinished head leaves no state behind, and is parsed afresh.
  Step ReadHead(Text input, bool is_request, uint32_t limit, bool bodiless) {
    limit = std::min(limit, kMaxHeadLimit);
    const Step step = is_request ? message_.emplace<1>(text_, limit, bodiless).Advance(input)
                                 : message_.emplace<2>(text_, limit, bodiless).Advance(input);
    if ((step.flags & kHead) == 0) message_.emplace<0>();
    return Settle(step);
  }

  Step ReadBody(Text input) {
    if (auto* request = std::get_if<1>(&message_)) return Settle(request->Advance(input));
    if (auto* response = std::get_if<2>(&message_)) return Settle(response->Advance(input));
    return {.problem = static_cast<int32_t>(Problem::kSyntax)};
  }

  const std::string& text() const { return text_; }

 private:
  // Beast must not be fed again after the end or an error.
  Step Settle(const Step& step) {
    if (step.problem != 0 || (step.flags & kEnd) != 0) message_.emplace<0>();
    return step;
  }

  std::string text_;
  std::variant<std::monostate, Message<true>, Message<false>> message_;
};

Text InputFrom(Bytes bytes, uint32_t offset) {
  const Bytes rest = bytes.subspan(std::min<size_t>(offset, bytes.size()));
  return {reinterpret_cast<const char*>(rest.data()), std::min(rest.size(), kMaxInput)};
}

// Stores the step in `out`, and returns the Latin-1 text of a finished head or of the trailers.
bind::MaybeValue Report(v8::Isolate* isolate, const Parser& parser, const Step& step, Bytes out) {
  std::memcpy(out.data(), &step, std::min(out.size(), sizeof step));
  const std::string& text = parser.text();
  if ((step.flags & (kHead | kEnd)) == 0) return v8::String::Empty(isolate);
  return bind::ToValue(isolate, v8::String::NewFromOneByte(
                                    isolate, reinterpret_cast<const uint8_t*>(text.data()),
                                    v8::NewStringType::kNormal, static_cast<int>(text.size())));
}

std::unique_ptr<Parser> Create() { return std::make_unique<Parser>(); }

bind::MaybeValue ReadHead(v8::Isolate* isolate, Parser& parser, Bytes input, uint32_t offset,
                          Bytes out, bool is_request, uint32_t limit, bool bodiless) {
  return Report(isolate, parser,
                parser.ReadHead(InputFrom(input, offset), is_request, limit, bodiless), out);
}

bind::MaybeValue ReadBody(v8::Isolate* isolate, Parser& parser, Bytes input, uint32_t offset,
                          Bytes out) {
  return Report(isolate, parser, parser.ReadBody(InputFrom(input, offset)), out);
}

constexpr Binding kFunctions[] = {Bind<&Create>("create"), Bind<&ReadHead>("readHead"),
                                  Bind<&ReadBody>("readBody")};
const Facility kHttpParser("httpParser", kFunctions);

}  // namespace
}  // namespace gyre
