// The virtual clock, and what happens behind the program's back as it moves: pool threads working,
// bytes travelling, children speaking. Those actions never run JavaScript. They make sources ready,
// and the poll phase delivers. Loop thread only.

#ifndef GYRE_SRC_EXPLORE_STAGE_H_
#define GYRE_SRC_EXPLORE_STAGE_H_

#include <map>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "src/explore/units.h"

namespace gyre::explore {

// What a descriptor is to epoll.
class Source {
 public:
  virtual bool IsReady() const = 0;
  virtual void Deliver() = 0;
  // Its share of the pending phase.
  virtual void RunPending() {}
  virtual Key key() const = 0;

 protected:
  ~Source() = default;
};

class Stage {
 public:
  // Keeps the clock from running ahead of things that live in real time.
  class Pacer {
   public:
    // Returns how far towards `to` the clock may go: less if there may be new actions before then.
    virtual Micros Pace(Micros from, Micros to) = 0;

   protected:
    ~Pacer() = default;
  };

  void set_pacer(Pacer& pacer) { pacer_ = &pacer; }

  Micros now() const { return now_; }
  // Time that the main thread spends. Actions fall due meanwhile, but wait for CatchUp().
  void Spend(Micros time) { now_ += time; }
  void CatchUp();
  // How far Spend() has run ahead of the actions.
  Micros lead() const { return now_ - caught_up_; }
  // For an actor that begins when others have run for a while.
  void StartAt(Micros time) { now_ = caught_up_ = time; }
  // Moves the clock to `limit`, or until `woken()`. False if neither could ever happen.
  bool Sleep(Micros limit, absl::FunctionRef<bool()> woken);

  // Actions due together run in the order given.
  void At(Micros time, const void* owner, absl::AnyInvocable<void()> action);
  void CancelActions(const void* owner);
  size_t action_count() const { return actions_.size(); }

  // Sources are reported in the order in which they became ready.
  void Wake(Source& source);
  bool AnyReady() const;
  std::vector<Source*> TakeReady();
  void Defer(Source& source);
  bool AnyDeferred() const { return !deferred_.empty(); }
  void RunDeferred();
  // Only in the close phase, when no list of sources is being walked.
  void Forget(Source& source);

  // Unfinished requests keep the loop alive (S4).
  void AddRequests(int count) { requests_ += count; }
  bool HasRequests() const { return requests_ > 0; }

 private:
  struct Action {
    const void* owner;
    absl::AnyInvocable<void()> run;
  };

  Micros now_ = 0;
  Micros caught_up_ = 0;
  Pacer* pacer_ = nullptr;
  std::multimap<Micros, Action> actions_;
  std::vector<Source*> ready_;
  std::vector<Source*> deferred_;
  int requests_ = 0;
};

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_STAGE_H_
