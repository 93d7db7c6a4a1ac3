// The parser's states for a body: of a known length, up to the end of the input, or in chunks.

#include <algorithm>
#include <charconv>
#include <limits>

#include "src/modules/http/characters.h"
#include "src/modules/http/parser.h"

namespace gyre::http {
namespace {

// For the names and values of one chunk.
constexpr size_t kMaxExtensions = 16 * 1024;

constexpr Fault kBadSize("INVALID_CHUNK_SIZE", "Invalid character in chunk size");
constexpr Fault kUnendedSize("STRICT", "Missing expected LF after chunk size");
constexpr Fault kUnendedValue("CR_EXPECTED", "Missing expected CR after chunk extension value");

}  // namespace

// Takes what has come of `body_left_`, and returns whether that was all.
bool Parser::TakeBody() {
  step_.body_size = static_cast<int32_t>(std::min<uint64_t>(body_left_, end_ - at_));
  at_ += step_.body_size;
  body_left_ -= step_.body_size;
  return body_left_ == 0;
}

void Parser::Body() {
  text_.clear();
  if (TakeBody()) EndMessage();
}

void Parser::BodyUntilEof() {
  body_left_ = end_ - at_;
  TakeBody();
}

void Parser::ChunkStart() {
  text_.clear();
  body_left_ = counted_ = matched_ = 0;
  state_ = &Parser::ChunkSize;
}

void Parser::ChunkSize() {
  unsigned digit = 0;
  if (std::from_chars(at_, at_ + 1, digit, 16).ptr == at_) {
    if (matched_ == 0) return Fail(kBadSize);
    state_ = &Parser::ChunkSizeEnd;
    return;
  }
  ++at_;
  if (body_left_ > std::numeric_limits<uint64_t>::max() / 16) {
    return Fail({"INVALID_CHUNK_SIZE", "Chunk size overflow"});
  }
  body_left_ = (body_left_ * 16) + digit;
  matched_ = 1;
}

void Parser::ChunkSizeEnd() {
  // Old servers pad the size.
  if (is_lenient() && !SkipAll(kBlank)) return;
  EndExtension({"CR_EXPECTED", "Missing expected CR after chunk size"}, kBadSize);
}

// After the size or an extension comes another extension, or the end of the line.
void Parser::EndExtension(const Fault& lone_lf, const Fault& otherwise) {
  if (Accept(';')) {
    state_ = &Parser::ExtensionStart;
  } else if (!AcceptLineEnd(lone_lf, kUnendedSize, &Parser::ChunkData)) {
    Fail(otherwise);
  }
}

bool Parser::SkipExtension(uint8_t kinds) {
  const char* const start = at_;
  const bool has_more = SkipAll(kinds);
  counted_ += at_ - start;
  if (counted_ <= kMaxExtensions) return has_more;
  Fail({"CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow"});
  return false;
}

void Parser::ExtensionStart() {
  state_ = &Parser::ExtensionName;
  if (Accept(' ') || Accept('\r')) Fail({"STRICT", "Invalid character in chunk extensions"});
}

void Parser::ExtensionName() {
  if (!SkipExtension(kToken)) return;
  if (Accept('=')) {
    state_ = &Parser::ExtensionValue;
    return;
  }
  EndExtension({"CR_EXPECTED", "Missing expected CR after chunk extension name"},
               {"STRICT", "Invalid character in chunk extensions name"});
}

void Parser::ExtensionValue() {
  if (!SkipExtension(kToken)) return;
  if (Accept('"')) {
    state_ = &Parser::Quoted;
    return;
  }
  EndExtension(kUnendedValue, {"STRICT", "Invalid character in chunk extensions value"});
}

void Parser::Quoted() {
  if (!SkipExtension(kQuoted)) return;
  if (Accept('"')) {
    state_ = &Parser::QuotedEnd;
  } else if (Accept('\\')) {
    state_ = &Parser::QuotedPair;
  } else {
    Fail({"STRICT", "Invalid character in chunk extensions quoted value"});
  }
}

void Parser::QuotedPair() {
  if (!IsOf(kText, *at_)) {
    return Fail({"STRICT", "Invalid quoted-pair in chunk extensions quoted value"});
  }
  ++at_;
  counted_ += 2;
  state_ = &Parser::Quoted;
}

void Parser::QuotedEnd() {
  EndExtension(kUnendedValue, {"STRICT", "Invalid character in chunk extensions quote value"});
}

void Parser::ChunkData() {
  if (body_left_ == 0) {
    counted_ = 0;
    state_ = &Parser::FieldStart;
  } else if (TakeBody()) {
    state_ = &Parser::ChunkEnd;
  }
}

void Parser::ChunkEnd() {
  constexpr Fault kUnended("STRICT", "Expected LF after chunk data");
  constexpr Fault kLoneLf("CR_EXPECTED", "Missing expected CR after chunk data");
  if (AcceptLineEnd(kLoneLf, kUnended, &Parser::ChunkStart)) return;
  if (!is_lenient()) return Fail(kUnended);
  state_ = &Parser::ChunkStart;
}

}  // namespace gyre::http
