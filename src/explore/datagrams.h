// UDP sockets and DNS questions under simulation. Each is a real one on the outside loop, and what
// it hears is the news of a party. The arguments are as in loop::Devices. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_DATAGRAMS_H_
#define GYRE_SRC_EXPLORE_DATAGRAMS_H_

#include <memory>

#include "src/explore/network.h"
#include "src/explore/outside.h"
#include "src/loop/devices.h"

namespace gyre::explore {

loop::Datagram& NewDatagram(Network& network, loop::Loop& loop, loop::Datagram::Listener& listener);

loop::Handle& Ask(Outside& outside, loop::Loop& loop, std::shared_ptr<loop::NameClient> client,
                  const loop::NameQuestion& question, loop::AnswerListener listener);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_DATAGRAMS_H_
