// The parser's steps, and the states of a head. Those of a body are in body.cc.

#include "src/modules/http/parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "src/modules/http/characters.h"

namespace gyre::http {
namespace {

// PRI only begins HTTP/2's preface.
constexpr auto kMethods = std::to_array<std::string_view>({
    "ACL ",        "BIND ",       "CHECKOUT ", "CONNECT ",  "COPY ",      "DELETE ",
    "GET ",        "HEAD ",       "LINK ",     "LOCK ",     "M-SEARCH ",  "MERGE ",
    "MKACTIVITY ", "MKCALENDAR ", "MKCOL ",    "MOVE ",     "NOTIFY ",    "OPTIONS ",
    "PATCH ",      "POST ",       "PRI ",      "PROPFIND ", "PROPPATCH ", "PURGE ",
    "PUT ",        "QUERY ",      "REBIND ",   "REPORT ",   "SEARCH ",    "SOURCE ",
    "SUBSCRIBE ",  "TRACE ",      "UNBIND ",   "UNLINK ",   "UNLOCK ",    "UNSUBSCRIBE ",
});
static_assert(std::ranges::is_sorted(kMethods));

// Node knows these too, and so refuses them only where the request says that it is HTTP.
constexpr auto kRtspMethods = std::to_array<std::string_view>({
    "ANNOUNCE ",
    "DESCRIBE ",
    "FLUSH ",
    "GET_PARAMETER ",
    "PAUSE ",
    "PLAY ",
    "RECORD ",
    "REDIRECT ",
    "SETUP ",
    "SET_PARAMETER ",
    "TEARDOWN ",
});
constexpr auto kAllMethods = [] {
  std::array<std::string_view, kMethods.size() + kRtspMethods.size()> all;
  std::ranges::copy(kRtspMethods, std::ranges::copy(kMethods, all.begin()).out);
  return all;
}();

bool IsRtsp(const auto& settings, int32_t method) {
  return settings.reads_requests && std::cmp_greater_equal(method, kMethods.size());
}

constexpr int kConnect = std::ranges::find(kMethods, "CONNECT ") - kMethods.begin();
constexpr int kPri = std::ranges::find(kMethods, "PRI ") - kMethods.begin();

constexpr Fault kNotHttp("INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/");
constexpr Fault kBreakInTarget("INVALID_URL", "Invalid characters in url");
constexpr Fault kBadScheme("INVALID_URL", "Unexpected char in url schema");
constexpr Fault kNoLineFeed("STRICT", "Expected LF after CR");
constexpr Fault kOverflow("HEADER_OVERFLOW", "Header overflow");
constexpr Fault kBadName("INVALID_HEADER_TOKEN", "Invalid header token");
constexpr Fault kBadValue("INVALID_HEADER_TOKEN", "Invalid header value char");

bool IsBreak(char byte) { return byte == '\t' || byte == '\f'; }
bool EndsTarget(char byte) { return byte == ' ' || byte == '\r' || byte == '\n'; }

}  // namespace

std::span<const std::string_view> Methods() { return kMethods; }

void Parser::Reset(const Settings& settings) {
  settings_ = settings;
  state_ = &Parser::BetweenMessages;
  in_head_ = false;
}

Step Parser::Read(std::string_view input) {
  at_ = std::to_address(input.begin());
  end_ = std::to_address(input.end());
  step_ = {};
  while (at_ != end_ && step_.flags == 0 && step_.body_size == 0) (this->*state_)();
  step_.consumed = static_cast<int32_t>(at_ - input.data());
  if (in_head_) step_.flags |= kInHead;
  return step_;
}

bool Parser::Accept(char wanted) {
  if (*at_ != wanted) return false;
  ++at_;
  return true;
}

// Passes the bytes of these kinds. Returns whether there is one after them.
bool Parser::SkipAll(uint8_t kinds) {
  at_ = std::find_if_not(at_, end_, [kinds](char byte) { return IsOf(kinds, byte); });
  return at_ != end_;
}

// As SkipAll, but adds them to the text.
bool Parser::KeepAll(uint8_t kinds) {
  const char* const start = at_;
  const bool has_more = SkipAll(kinds);
  counted_ += at_ - start;
  if (counted_ >= settings_.head_limit) {
    Fail(kOverflow);
    return false;
  }
  text_.append(start, at_ - start);
  return has_more;
}

void Parser::Expect(std::string_view literal, const Fault& otherwise, State next) {
  literal_ = literal;
  mismatch_ = otherwise;
  next_ = next;
  state_ = &Parser::Literal;
}

void Parser::Literal() {
  while (at_ != end_ && !literal_.empty() && Accept(literal_.front())) literal_.remove_prefix(1);
  if (literal_.empty()) {
    state_ = next_;
  } else if (at_ != end_) {
    Fail(mismatch_);
  }
}

// Returns whether the next byte is a CR or an LF, and has been dealt with.
bool Parser::AcceptLineEnd(const Fault& lone_lf, const Fault& lone_cr, State next) {
  if (*at_ != '\r' && *at_ != '\n') return false;
  next_ = next;
  mismatch_ = lone_cr;
  state_ = &Parser::LineFeed;
  if (!Accept('\r') && !is_lenient()) Fail(lone_lf);
  return true;
}

void Parser::LineFeed() {
  const bool ends_value = next_ == &Parser::ValueLineEnd && text_.size() > item_start_;
  if (!Accept('\n') && (!is_lenient() || ends_value)) return Fail(mismatch_);
  state_ = next_;
  // The one state that needs no byte.
  if (state_ == &Parser::FieldsEnd) FieldsEnd();
}

void Parser::Fail(const Fault& fault) {
  fault_ = fault;
  state_ = &Parser::Failed;
  Failed();
}

void Parser::Failed() { step_.flags |= kFault; }

void Parser::BetweenMessages() {
  if (Accept('\r') || Accept('\n')) return;
  text_.clear();
  framing_ = {.is_request = settings_.reads_requests, .is_lenient = is_lenient()};
  counted_ = matched_ = 0;
  subject_ = version_ = 0;
  in_head_ = true;
  state_ = settings_.reads_requests ? &Parser::Method : &Parser::Protocol;
}

void Parser::Closed() {
  if (Accept('\r') || Accept('\n')) return;
  ++at_;
  Fail({"CLOSED_CONNECTION", "Data after `Connection: close`"});
}

// `subject_` is the first method that begins as the input does.
void Parser::Method() {
  const std::string_view guess = kAllMethods[subject_];
  if (Accept(guess[matched_])) {
    if (++matched_ == guess.size()) state_ = &Parser::TargetStart;
    return;
  }
  const auto* const other = std::ranges::find_if(kAllMethods, [&](std::string_view method) {
    return method.size() > matched_ && method[matched_] == *at_ &&
           method.starts_with(guess.substr(0, matched_));
  });
  if (other != kAllMethods.end()) {
    subject_ = static_cast<int32_t>(other - kAllMethods.begin());
    return;
  }
  Fail({"INVALID_METHOD",
        guess[matched_] == ' ' ? "Expected space after method" : "Invalid method encountered"});
}

void Parser::TargetStart() {
  if (Accept(' ')) return;
  state_ = &Parser::Target;
  if (IsBreak(*at_)) {
    Fail(kBreakInTarget);
  } else if (subject_ == kConnect) {
    part_ = Part::kAuthority;
  } else if (*at_ == '/' || *at_ == '*') {
    part_ = Part::kPath;
  } else if (IsOf(kLetter, *at_)) {
    state_ = &Parser::Scheme;
  } else {
    Fail(EndsTarget(*at_) ? kBreakInTarget : Fault("INVALID_URL", "Unexpected start char in url"));
  }
}

void Parser::Scheme() {
  if (!KeepAll(kLetter)) return;
  if (IsBreak(*at_) || EndsTarget(*at_)) return Fail(kBreakInTarget);
  text_ += "://";
  counted_ += 3;
  part_ = Part::kAuthority;
  Expect("://", kBadScheme, &Parser::Target);
}

void Parser::Target() {
  const bool in_authority = part_ == Part::kAuthority;
  if (!KeepAll(in_authority ? kAuthority : kPath)) return;
  const char byte = *at_;
  if (EndsTarget(byte)) {
    text_ += '\n';
    if (Accept(' ')) {
      state_ = &Parser::Protocol;
      return;
    }
    version_ = 9;
    return Expect(byte == '\r' ? "\r\n" : "\n", {"INVALID_URL", "Expected CRLF"},
                  &Parser::FirstField);
  }
  if (byte == '?') {
    part_ = std::max(part_, Part::kQuery);
  } else if (byte == '#' && !in_authority) {
    part_ = Part::kFragment;
  } else if (byte == '/') {
    part_ = Part::kPath;
  } else if (byte == '@') {
    if (text_.ends_with('@')) return Fail({"INVALID_URL", "Double @ in url"});
  } else if (IsBreak(byte)) {
    return Fail(kBreakInTarget);
  } else if (in_authority) {
    return Fail({"INVALID_URL", "Unexpected char in url server"});
  } else if (part_ == Part::kFragment) {
    return Fail({"INVALID_URL", "Invalid char in url fragment start"});
  } else {
    return Fail({"INVALID_URL",
                 part_ == Part::kPath ? "Invalid char in url path" : "Invalid char in url query"});
  }
  text_ += *at_++;
  ++counted_;
}

void Parser::Protocol() {
  if (settings_.reads_requests && Accept(' ')) return;
  matched_ = 0;
  Expect(IsRtsp(settings_, subject_) ? "HTTP" : "HTTP/", kNotHttp, &Parser::Version);
}

void Parser::Version() {
  if (IsRtsp(settings_, subject_)) {
    return Fail({"INVALID_CONSTANT", "Invalid method for HTTP/x.x request"});
  }
  constexpr std::array kReasons = {"Invalid major version", "Expected dot",
                                   "Invalid minor version"};
  const bool is_dot = matched_ == 1;
  if (is_dot ? *at_ != '.' : !IsDigit(*at_)) return Fail({"INVALID_VERSION", kReasons[matched_]});
  if (!is_dot) version_ = (version_ * 10) + (*at_ - '0');
  ++at_;
  if (++matched_ < kReasons.size()) return;
  matched_ = 0;
  if (version_ != 20 && (version_ < 9 || version_ > 11) && !is_lenient()) {
    Fail({"INVALID_VERSION", "Invalid HTTP version"});
  } else if (!settings_.reads_requests) {
    Expect(" ", {"INVALID_VERSION", "Expected space after version"}, &Parser::StatusCode);
  } else if (subject_ == kPri) {
    Expect("\r\n\r\nSM\r\n\r", {"INVALID_VERSION", "Expected HTTP/2 Connection Preface"},
           &Parser::Preface);
  } else {
    state_ = &Parser::RequestLineEnd;
  }
}

void Parser::Preface() {
  Fail(Accept('\n') ? Fault("PAUSED_H2_UPGRADE", "Pause on PRI/Upgrade") : mismatch_);
}

void Parser::RequestLineEnd() {
  constexpr Fault kUnended("INVALID_VERSION", "Expected CRLF after version");
  if (!AcceptLineEnd(kUnended, {"STRICT", kUnended.reason}, &Parser::FirstField)) Fail(kUnended);
}

void Parser::StatusCode() {
  if (!IsDigit(*at_)) return Fail({"INVALID_STATUS", "Invalid status code"});
  subject_ = (subject_ * 10) + (*at_++ - '0');
  if (++matched_ == 3) state_ = &Parser::StatusCodeEnd;
}

void Parser::StatusCodeEnd() {
  state_ = &Parser::Reason;
  if (Accept(' ') || *at_ == '\r' || (*at_ == '\n' && is_lenient())) return;
  Fail({"INVALID_STATUS", "Invalid response status"});
}

void Parser::Reason() {
  if (!KeepAll(kInLine)) return;
  if (*at_ == '\0') {
    text_ += *at_++;
    ++counted_;
    return;
  }
  text_ += '\n';
  AcceptLineEnd({"CR_EXPECTED", "Missing expected CR after response line"}, kNoLineFeed,
                &Parser::FirstField);
}

void Parser::FirstField() {
  state_ = &Parser::FieldStart;
  if (Accept(' ') && !is_lenient()) Fail({"UNEXPECTED_SPACE", "Unexpected space after start line"});
}

void Parser::FieldStart() {
  if (AcceptLineEnd({"INVALID_HEADER_TOKEN", "Invalid header field char"},
                    {"STRICT", "Expected LF after headers"}, &Parser::FieldsEnd)) {
    return;
  }
  item_start_ = text_.size();
  state_ = &Parser::Name;
}

void Parser::Name() {
  if (!KeepAll(kToken)) return;
  if (text_.size() == item_start_) return Fail(kBadName);
  field_ = FieldNamed(std::string_view(text_).substr(item_start_));
  state_ = &Parser::NameEnd;
  NameEnd();
}

void Parser::NameEnd() {
  if (is_lenient() && field_ >= Field::kUpgrade && Accept(' ')) {
    text_ += ' ';
    if (++counted_ >= settings_.head_limit) Fail(kOverflow);
    return;
  }
  if (!Accept(':')) return Fail(kBadName);
  text_ += '\n';
  item_start_ = text_.size();
  state_ = &Parser::ValueStart;
}

void Parser::ValueStart() {
  if (SkipAll(kBlank)) state_ = &Parser::Value;
}

void Parser::Value() {
  if (!KeepAll(settings_.validation == Validation::kStrict ? kText : kInLine)) return;
  if (*at_ == '\0' && is_lenient()) {
    text_ += *at_++;
    ++counted_;
    return;
  }
  const bool is_empty = text_.size() == item_start_;
  const Fault lone_lf("CR_EXPECTED", "Missing expected CR after header value");
  const Fault lone_cr("LF_EXPECTED", "Missing expected LF after header value");
  // A framing field is judged first, so that its fault is the one that is named.
  const bool is_broken = *at_ != '\r' && !(*at_ == '\n' && is_lenient());
  if (is_broken && !is_empty && !AddField()) return;
  if (!AcceptLineEnd(is_empty ? kBadValue : lone_lf, is_empty ? kNoLineFeed : lone_cr,
                     &Parser::ValueLineEnd)) {
    Fail(field_ == Field::kLength ? kBadLength : kBadValue);
  }
}

// Only the next line shows whether the value is folded, in the obsolete way.
void Parser::ValueLineEnd() {
  const bool is_empty = text_.size() == item_start_;
  if (!IsOf(kBlank, *at_)) {
    if (AddField()) state_ = &Parser::FieldStart;
  } else if (is_lenient()) {
    state_ = is_empty ? &Parser::ValueStart : &Parser::Value;
  } else {
    Fail(is_empty ? kBadValue : Fault(kBadValue.code, "Unexpected whitespace after header value"));
  }
}

bool Parser::AddField() {
  if (field_ != Field::kOther) {
    if (const auto fault = framing_.Add(field_, std::string_view(text_).substr(item_start_))) {
      Fail(*fault);
      return false;
    }
  }
  while (text_.size() > item_start_ && IsOf(kBlank, text_.back())) text_.pop_back();
  text_ += '\n';
  return true;
}

void Parser::FieldsEnd() { in_head_ ? EndHead() : EndMessage(); }

void Parser::EndHead() {
  const bool is_request = settings_.reads_requests;
  const bool is_bodiless =
      is_request ? subject_ == kConnect : subject_ / 100 == 1 || subject_ == 204 || subject_ == 304;
  const bool is_unframed = framing_.has_coding || (!is_request && !framing_.length);
  in_head_ = false;
  until_eof_ = !is_bodiless && !framing_.is_chunked && is_unframed;
  body_left_ = framing_.length.value_or(0);
  step_.version = version_;
  step_.subject = subject_;
  step_.flags |= kHead | (KeepsAlive() ? kKeepAlive : 0) | (until_eof_ ? kUntilEof : 0) |
                 (framing_.asks_upgrade && framing_.names_protocol ? kUpgrade : 0) |
                 (framing_.has_host ? kHasHost : 0) | (framing_.has_expect ? kHasExpect : 0) |
                 (framing_.has_coding || framing_.length ? kHasBodyFields : 0);
  if (settings_.is_bodiless) {
    SkipBody();
  } else if (is_bodiless || (!until_eof_ && !framing_.is_chunked && body_left_ == 0)) {
    EndMessage();
  } else if (framing_.is_chunked) {
    state_ = &Parser::ChunkStart;
  } else if (!until_eof_) {
    state_ = &Parser::Body;
  } else if (is_request && !is_lenient()) {
    Fail({"INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`"});
  } else {
    state_ = &Parser::BodyUntilEof;
  }
}

bool Parser::KeepsAlive() const {
  if (until_eof_ && !settings_.reads_requests) return false;
  return version_ > 10 && version_ % 10 != 0 ? !framing_.asks_close : framing_.asks_keep_alive;
}

void Parser::EndMessage() {
  step_.flags |= kEnd;
  state_ = KeepsAlive() || is_lenient() ? &Parser::BetweenMessages : &Parser::Closed;
}

void Parser::SkipBody() {
  if (state_ == &Parser::Failed) return;
  until_eof_ = false;
  EndMessage();
}

}  // namespace gyre::http
