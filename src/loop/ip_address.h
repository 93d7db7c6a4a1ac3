// An Endpoint as the system's socket calls take and give it. Any thread.

#ifndef GYRE_SRC_LOOP_IP_ADDRESS_H_
#define GYRE_SRC_LOOP_IP_ADDRESS_H_

#include <net/if.h>
#include <netinet/in.h>
#include <uv.h>

#include <array>
#include <string>

#include "src/loop/stream.h"

namespace gyre::loop {

union IpAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

inline int Parse(const Endpoint& endpoint, IpAddress& out) {
  const char* text = endpoint.address.c_str();
  return endpoint.address.find(':') == std::string::npos
             ? uv_ip4_addr(text, endpoint.port, &out.v4)
             : uv_ip6_addr(text, endpoint.port, &out.v6);
}

inline Endpoint Describe(const IpAddress& address) {
  std::array<char, INET6_ADDRSTRLEN> text = {};
  uv_ip_name(&address.any, text.data(), text.size());
  if (address.any.sa_family == AF_INET) {
    return {.address = text.data(), .port = ntohs(address.v4.sin_port)};
  }
  Endpoint endpoint = {.address = text.data(), .port = ntohs(address.v6.sin6_port)};
  std::array<char, IF_NAMESIZE> zone = {};
  if (address.v6.sin6_scope_id != 0 &&
      if_indextoname(address.v6.sin6_scope_id, zone.data()) != nullptr) {
    endpoint.address.append("%").append(zone.data());
  }
  return endpoint;
}

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_IP_ADDRESS_H_
