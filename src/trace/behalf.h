// Says on whose behalf one callback's code works, from moment to moment. The user's own line wins
// over a package's, and code with neither on its stack works for whatever led to it.

#ifndef GYRE_SRC_TRACE_BEHALF_H_
#define GYRE_SRC_TRACE_BEHALF_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "src/trace/model.h"

namespace gyre::trace {

class Behalf {
 public:
  Behalf() = default;
  explicit Behalf(Origin inherited) : inherited_(std::move(inherited)) {}

  Origin At(const std::shared_ptr<const Stack>& stack) const {
    Origin origin = YieldsTo(stack->site) ? Origin{stack, stack->site, stack->call, inherited_.work}
                                          : inherited_;
    if (asked_ != nullptr && origin.site == asked_at_) origin.errand = asked_;
    if (stack->test != nullptr && !serves_) origin.work = stack->test;
    return origin;
  }

  // The callback has turned out to be that function.
  void Become(const Frame& function) {
    if (YieldsTo(&function)) inherited_ = {.site = &function, .work = std::move(inherited_.work)};
  }

  void Serve(Label work) {
    inherited_.work = std::move(work);
    serves_ = true;
  }

  // Holds for what the same line goes on to do.
  void Ask(const std::shared_ptr<const Stack>& stack, std::string_view errand) {
    asked_at_ = At(stack).site;
    asked_ = std::make_shared<const std::string>(errand);
  }

 private:
  bool YieldsTo(const Frame* site) const {
    return site != nullptr &&
           (site->is_users() || inherited_.site == nullptr || !inherited_.site->is_users());
  }

  Origin inherited_;
  bool serves_ = false;
  const Frame* asked_at_ = nullptr;
  Label asked_;
};

}  // namespace gyre::trace

#endif  // GYRE_SRC_TRACE_BEHALF_H_
