// binding('resolver'): questions to name servers, for lib/io/dns/client.js.

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "src/bind/bind.h"
#include "src/bind/native.h"
#include "src/loop/devices.h"
#include "src/runtime/callback.h"

namespace gyre {

// Becomes [type, ttl, ...fields], with text as Latin-1.
template <>
struct bind::ToJs<loop::NameRecord> {
  static MaybeValue Convert(v8::Isolate* isolate, const loop::NameRecord& record) {
    std::vector<MaybeValue> items = {ToValue(isolate, record.type), ToValue(isolate, record.ttl)};
    for (const auto& field : record.fields) {
      if (const auto* text = std::get_if<std::string>(&field)) {
        items.emplace_back(
            v8::String::NewFromOneByte(isolate, reinterpret_cast<const uint8_t*>(text->data()),
                                       v8::NewStringType::kNormal, static_cast<int>(text->size()))
                .ToLocalChecked());
      } else {
        items.push_back(ToValue(isolate, std::get<uint32_t>(field)));
      }
    }
    return ToValue(isolate, std::move(items));
  }
};

namespace {

struct JsClient final : Native<JsClient> {
  std::shared_ptr<loop::NameClient> client;
};

// Pinned until it is closed.
class JsQuestion final : public Native<JsQuestion> {
 public:
  JsQuestion(const JsClient& asker, const loop::NameQuestion& question, Callback done) {
    loop::Loop& loop = done.runtime().loop();
    handle_ = &loop.world().devices().Ask(loop, asker.client, question,
                                          [this](loop::NameAnswer answer) { Finish(answer); });
    done.Announce(loop::Queue::kHandle, handle_->type());
    done_ = std::move(done);
    Pin();
  }

  void Close() {
    if (handle_ == nullptr) return;
    std::exchange(handle_, nullptr)->Close([this] {
      done_.reset();
      Unpin();
    });
  }

 private:
  void Finish(loop::NameAnswer& answer) {
    Close();
    done_->Call("answer", answer.status, std::move(answer.records));
  }

  loop::Handle* handle_ = nullptr;
  std::optional<Callback> done_;
};

// A number is the c-ares code of a failure.
std::variant<int, std::unique_ptr<JsClient>> Create(int timeout_ms, int tries, int max_timeout_ms) {
  auto self = std::make_unique<JsClient>();
  self->client = std::make_shared<loop::NameClient>(loop::NameClient::Patience{
      .timeout_ms = timeout_ms, .tries = tries, .max_timeout_ms = max_timeout_ms});
  if (const int status = self->client->status(); status != 0) return status;
  return self;
}

std::string Servers(JsClient& self) { return self.client->Servers(); }

int SetServers(JsClient& self, Path servers) { return self.client->SetServers(servers.text); }

void SetLocalAddresses(JsClient& self, Path ipv4, Path ipv6) {
  self.client->SetLocalAddresses(ipv4.text, ipv6.text);
}

std::unique_ptr<JsQuestion> Ask(JsClient& self, uint16_t type, Path name, Callback done) {
  const loop::NameQuestion question = {.type = type, .name = std::move(name.text)};
  return std::make_unique<JsQuestion>(self, question, std::move(done));
}

void Withdraw(JsQuestion& question) { question.Close(); }

constexpr Binding kFunctions[] = {Bind<&Create>("create"),
                                  Bind<&Servers>("servers"),
                                  Bind<&SetServers>("setServers"),
                                  Bind<&SetLocalAddresses>("setLocalAddresses"),
                                  Bind<&Ask>("ask"),
                                  Bind<&Withdraw>("withdraw")};
const Facility kResolver("resolver", kFunctions);

}  // namespace
}  // namespace gyre
