#include "src/loop/name_client.h"

#include <ares.h>
#include <netdb.h>

#include <array>
#include <span>
#include <utility>

#include "src/loop/require.h"
#include "src/loop/system_devices.h"

namespace gyre::loop {
namespace {

template <typename UvType>
void CloseAndFree(UvType* handle) {
  uv_close(reinterpret_cast<uv_handle_t*>(handle),
           [](uv_handle_t* closed) { delete reinterpret_cast<UvType*>(closed); });
}

std::string Spell(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> text = {};
  uv_inet_ntop(family, address, text.data(), text.size());
  return text.data();
}

void AddField(NameRecord& record, const ares_dns_rr_t* source, ares_dns_rr_key_t key) {
  auto& fields = record.fields;
  size_t size = 0;
  auto add_bytes = [&](const unsigned char* bytes) {
    fields.emplace_back(bytes == nullptr ? std::string() : std::string(bytes, bytes + size));
  };
  switch (ares_dns_rr_key_datatype(key)) {
    case ARES_DATATYPE_INADDR:
      fields.emplace_back(Spell(AF_INET, ares_dns_rr_get_addr(source, key)));
      break;
    case ARES_DATATYPE_INADDR6:
      fields.emplace_back(Spell(AF_INET6, ares_dns_rr_get_addr6(source, key)));
      break;
    case ARES_DATATYPE_U8:
      fields.emplace_back(uint32_t{ares_dns_rr_get_u8(source, key)});
      break;
    case ARES_DATATYPE_U16:
      fields.emplace_back(uint32_t{ares_dns_rr_get_u16(source, key)});
      break;
    case ARES_DATATYPE_U32:
      fields.emplace_back(ares_dns_rr_get_u32(source, key));
      break;
    case ARES_DATATYPE_NAME:
    case ARES_DATATYPE_STR: {
      const char* text = ares_dns_rr_get_str(source, key);
      fields.emplace_back(std::string(text == nullptr ? "" : text));
      break;
    }
    case ARES_DATATYPE_BIN:
    case ARES_DATATYPE_BINP:
      add_bytes(ares_dns_rr_get_bin(source, key, &size));
      break;
    case ARES_DATATYPE_ABINP:
      for (size_t i = 0; i < ares_dns_rr_get_abin_cnt(source, key); ++i) {
        add_bytes(ares_dns_rr_get_abin(source, key, i, &size));
      }
      break;
    case ARES_DATATYPE_OPT:  // No type of record that can be asked for has these.
      break;
  }
}

std::vector<NameRecord> RecordsOf(const ares_dns_record_t* response) {
  std::vector<NameRecord> records;
  for (size_t i = 0; i < ares_dns_record_rr_cnt(response, ARES_SECTION_ANSWER); ++i) {
    const ares_dns_rr_t* source = ares_dns_record_rr_get_const(response, ARES_SECTION_ANSWER, i);
    if (ares_dns_rr_get_class(source) != ARES_CLASS_IN) continue;
    const ares_dns_rec_type_t type = ares_dns_rr_get_type(source);
    NameRecord record = {.type = type, .ttl = ares_dns_rr_get_ttl(source), .fields = {}};
    size_t count = 0;
    const ares_dns_rr_key_t* keys = ares_dns_rr_get_keys(type, &count);
    for (const ares_dns_rr_key_t key : std::span(keys, count)) AddField(record, source, key);
    records.push_back(std::move(record));
  }
  return records;
}

std::vector<NameRecord> RecordsOf(const hostent* host) {
  std::vector<NameRecord> records;
  for (char** alias = host->h_aliases; alias != nullptr && *alias != nullptr; ++alias) {
    records.push_back({.type = ARES_REC_TYPE_PTR, .ttl = 0, .fields = {std::string(*alias)}});
  }
  return records;
}

}  // namespace

// Its timer only gives it a close phase. The client's keeps the loop alive.
class SystemQuestion final : public UvHandle<SystemQuestion, uv_timer_t> {
 public:
  SystemQuestion(Loop& loop, std::shared_ptr<NameClient> client, AnswerListener listener)
      : UvHandle(loop, NameClient::kQuestionType),
        client_(std::move(client)),
        listener_(std::move(listener)) {
    uv_timer_init(uv_loop(), uv());
    client_->Opened(uv_loop());
  }

  void Send(const NameQuestion& question) {
    ares_channel_t* channel = client_->channel_;
    const char* name = question.name.c_str();
    auto* ticket = new Ticket(self_);
    if (question.type != 0) {
      auto answered = [](void* held, ares_status_t status, size_t,
                         const ares_dns_record_t* result) { Answered(held, status, result); };
      ares_query_dnsrec(channel, name, ARES_CLASS_IN,
                        static_cast<ares_dns_rec_type_t>(question.type), answered, ticket, nullptr);
    } else {
      auto answered = [](void* held, int status, int, auto* host) { Answered(held, status, host); };
      const bool is_ipv6 = question.name.find(':') != std::string::npos;
      const int family = is_ipv6 ? AF_INET6 : AF_INET;
      in6_addr address = {};
      uv_inet_pton(family, name, &address);
      ares_gethostbyaddr(channel, &address, is_ipv6 ? sizeof(in6_addr) : sizeof(in_addr), family,
                         answered, ticket);
    }
    client_->SetTimer();
  }

  bool IsActive() const override { return !closing(); }

 private:
  // c-ares cannot withdraw one question, so what it holds may outlive the handle.
  using Ticket = std::shared_ptr<SystemQuestion*>;

  template <typename Result>
  static void Answered(void* held, int status, const Result* result) {
    const std::unique_ptr<Ticket> owned(static_cast<Ticket*>(held));
    const Ticket& ticket = *owned;
    if (*ticket == nullptr) return;
    NameAnswer answer = {.status = status, .records = {}};
    if (status == ARES_SUCCESS) answer.records = RecordsOf(result);
    (*ticket)->client_->deliveries_.emplace_back([ticket, answer = std::move(answer)]() mutable {
      if (*ticket != nullptr) (*ticket)->listener_(std::move(answer));
    });
  }

  void BeginClose() override {
    *self_ = nullptr;
    client_->Closed();
    UvHandle::BeginClose();
  }

  const std::shared_ptr<NameClient> client_;
  AnswerListener listener_;
  const Ticket self_ = std::make_shared<SystemQuestion*>(this);
};

NameClient::NameClient(Patience patience) {
  ares_options options = {};
  // A server's refusal is an answer, and answers are never kept: their TTLs are the program's.
  options.flags = ARES_FLAG_NOCHECKRESP;
  options.qcache_max_ttl = 0;
  options.timeout = patience.timeout_ms;
  options.tries = patience.tries;
  options.maxtimeout = patience.max_timeout_ms;
  options.sock_state_cb_data = this;
  options.sock_state_cb = [](void* self, ares_socket_t fd, int readable, int writable) {
    static_cast<NameClient*>(self)->WatchSocket(fd, readable != 0, writable != 0);
  };
  int given = ARES_OPT_FLAGS | ARES_OPT_QUERY_CACHE | ARES_OPT_TRIES | ARES_OPT_SOCK_STATE_CB;
  if (patience.timeout_ms >= 0) given |= ARES_OPT_TIMEOUTMS;
  if (patience.max_timeout_ms > 0) given |= ARES_OPT_MAXTIMEOUTMS;
  status_ = ares_init_options(&channel_, &options, given);
}

NameClient::~NameClient() { ares_destroy(channel_); }

std::string NameClient::Servers() const {
  char* text = ares_get_servers_csv(channel_);
  std::string servers = text == nullptr ? "" : text;
  ares_free_string(text);
  return servers;
}

int NameClient::SetServers(const std::string& servers) {
  return ares_set_servers_ports_csv(channel_, servers.c_str());
}

void NameClient::SetLocalAddresses(const std::string& ipv4, const std::string& ipv6) {
  in_addr short_form = {};
  in6_addr long_form = {};
  uv_inet_pton(AF_INET, ipv4.c_str(), &short_form);
  uv_inet_pton(AF_INET6, ipv6.c_str(), &long_form);
  ares_set_local_ip4(channel_, ntohl(short_form.s_addr));
  ares_set_local_ip6(channel_, long_form.s6_addr);
}

void NameClient::Opened(uv_loop_t* loop) {
  if (open_questions_++ > 0) return;
  timer_ = new uv_timer_t;
  uv_timer_init(loop, timer_);
  timer_->data = this;
}

void NameClient::Closed() {
  if (--open_questions_ > 0) return;
  ares_cancel(channel_);
  for (const auto& [fd, poll] : std::exchange(sockets_, {})) CloseAndFree(poll);
  CloseAndFree(std::exchange(timer_, nullptr));
}

void NameClient::WatchSocket(int fd, bool readable, bool writable) {
  if (!readable && !writable) {
    if (auto watched = sockets_.extract(fd)) CloseAndFree(watched.mapped());
    return;
  }
  uv_poll_t*& poll = sockets_[fd];
  if (poll == nullptr) {
    poll = new uv_poll_t;
    Require(uv_poll_init_socket(timer_->loop, poll, fd), "watch a name server's socket");
    poll->data = this;
  }
  auto ready = [](uv_poll_t* handle, int status, int events) {
    uv_os_fd_t socket = -1;
    uv_fileno(reinterpret_cast<uv_handle_t*>(handle), &socket);
    // c-ares learns of a failure by trying the socket.
    static_cast<NameClient*>(handle->data)
        ->Process(socket, status < 0 ? UV_READABLE | UV_WRITABLE : events);
  };
  uv_poll_start(poll, (readable ? UV_READABLE : 0) | (writable ? UV_WRITABLE : 0), ready);
}

// A question keeps this client until its close phase, so listeners cannot free it.
void NameClient::Process(int fd, int events) {
  ares_process_fd(channel_, (events & UV_READABLE) != 0 ? fd : ARES_SOCKET_BAD,
                  (events & UV_WRITABLE) != 0 ? fd : ARES_SOCKET_BAD);
  for (auto& deliver : std::exchange(deliveries_, {})) deliver();
  if (timer_ != nullptr) SetTimer();
}

void NameClient::SetTimer() {
  timeval storage = {};
  const timeval* wait = ares_timeout(channel_, nullptr, &storage);
  uint64_t delay_ms = UINT64_MAX;
  if (wait != nullptr) delay_ms = (wait->tv_sec * 1000) + (wait->tv_usec / 1000) + 1;
  if (!deliveries_.empty()) delay_ms = 0;
  auto due = [](uv_timer_t* timer) { static_cast<NameClient*>(timer->data)->Process(-1, 0); };
  uv_update_time(timer_->loop);
  uv_timer_start(timer_, due, delay_ms, 0);
}

Handle& SystemDevices::Ask(Loop& loop, std::shared_ptr<NameClient> client,
                           const NameQuestion& question, AnswerListener listener) {
  auto* handle = new SystemQuestion(loop, std::move(client), std::move(listener));
  handle->Send(question);
  return *handle;
}

}  // namespace gyre::loop
