// Reads one direction of an HTTP/1 connection. It alone decides where a message ends. It looks at
// each byte once, however the input is cut up, and holds no more than the limit of one head.
// test/js/http/differential.test.js holds its verdicts to Node's.

#ifndef GYRE_SRC_MODULES_HTTP_PARSER_H_
#define GYRE_SRC_MODULES_HTTP_PARSER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "src/modules/http/framing.h"

namespace gyre::http {

// lib/protocols/http/reader.js repeats these two, and the layout of Step.
enum class Validation : uint8_t { kStrict, kRelaxed, kInsecure };

enum Flag : uint16_t {
  // What has happened in this step.
  kHead = 1 << 0,
  kEnd = 1 << 1,
  kFault = 1 << 2,
  // The step has ended within a head.
  kInHead = 1 << 3,
  // With kHead, what the head says.
  kKeepAlive = 1 << 4,
  kUpgrade = 1 << 5,
  kUntilEof = 1 << 6,
  kHasHost = 1 << 7,
  kHasExpect = 1 << 8,
  kHasBodyFields = 1 << 9,
};

struct Step {
  int32_t consumed = 0;
  int32_t flags = 0;
  int32_t version = 0;    // 11 for HTTP/1.1.
  int32_t subject = 0;    // A request's index in Methods(), or a response's status.
  int32_t body_size = 0;  // The body is the last of what was consumed.
};

// In order, each with a space after it.
std::span<const std::string_view> Methods();

class Parser {
 public:
  struct Settings {
    bool reads_requests = false;
    Validation validation = Validation::kStrict;
    // For the target or reason, names and values of a head together. Trailers have as much again.
    size_t head_limit = 0;
    // For responses to HEAD and CONNECT.
    bool is_bodiless = false;
  };

  // Begins a connection.
  void Reset(const Settings& settings);

  // Reads until it has a head, a piece of body, the end of a message or a fault. A fault is final.
  Step Read(std::string_view input);

  // Ends the message whose head has just been read.
  void SkipBody();

  // After kHead: the target or reason, then names and values in turn. After a later kEnd: those of
  // the trailers. Each item ends in a line feed.
  const std::string& text() const { return text_; }

  Fault fault() const { return fault_; }

 private:
  // A state is called with at least one byte to read.
  using State = void (Parser::*)();

  // A part of a request's target.
  enum class Part : uint8_t { kAuthority, kPath, kQuery, kFragment };

  bool is_lenient() const { return settings_.validation == Validation::kInsecure; }
  bool Accept(char wanted);
  bool SkipAll(uint8_t kinds);
  bool KeepAll(uint8_t kinds);
  void Expect(std::string_view literal, const Fault& otherwise, State next);
  bool AcceptLineEnd(const Fault& lone_lf, const Fault& lone_cr, State next);
  void Fail(const Fault& fault);
  void Literal();
  void LineFeed();
  void Failed();

  void BetweenMessages();
  void Closed();
  void Method();
  void TargetStart();
  void Scheme();
  void Target();
  void Protocol();
  void Version();
  void RequestLineEnd();
  void StatusCode();
  void StatusCodeEnd();
  void Reason();
  void Preface();

  void FirstField();
  void FieldStart();
  void Name();
  void NameEnd();
  void ValueStart();
  void Value();
  void ValueLineEnd();
  bool AddField();
  void FieldsEnd();
  void EndHead();
  void EndMessage();
  bool KeepsAlive() const;

  void Body();
  void BodyUntilEof();
  void ChunkStart();
  void ChunkSize();
  void ChunkSizeEnd();
  void ExtensionStart();
  void ExtensionName();
  void ExtensionValue();
  void Quoted();
  void QuotedPair();
  void QuotedEnd();
  bool SkipExtension(uint8_t kinds);
  void EndExtension(const Fault& lone_lf, const Fault& otherwise);
  void ChunkData();
  void ChunkEnd();
  bool TakeBody();

  Settings settings_;
  State state_ = &Parser::Failed;
  Fault fault_ = {.code = "INTERNAL", .reason = "Not initialized"};

  // For the length of one Read.
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  Step step_;

  // What Literal and LineFeed wait for, and what follows.
  std::string_view literal_;
  Fault mismatch_ = fault_;
  State next_ = nullptr;

  // The message.
  std::string text_;
  Framing framing_;
  size_t counted_ = 0;  // Towards the limit of the head, the trailers or a chunk's extensions.
  size_t matched_ = 0;  // Of the method, the version or the status code.
  size_t item_start_ = 0;
  uint64_t body_left_ = 0;  // Or of the chunk.
  int32_t subject_ = 0;
  int32_t version_ = 0;
  Part part_ = Part::kPath;
  Field field_ = Field::kOther;
  bool in_head_ = false;
  bool until_eof_ = false;
};

}  // namespace gyre::http

#endif  // GYRE_SRC_MODULES_HTTP_PARSER_H_
