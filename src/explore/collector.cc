#include "src/explore/collector.h"

#include <v8-isolate.h>

#include <bit>

#include "src/explore/call_site.h"

namespace gyre::explore {

// V8 itself keeps alive what the running job has got from a WeakRef, or put in one.
void Collector::BeforeDeref() {
  if (!director_.MayDeviate() || CalledByLibrary()) return;
  if (director_.ChooseAt(kCollectPoint, director_.Locate()) > 0) {
    v8::Isolate::GetCurrent()->LowMemoryNotification();
  }
}

void Collector::NoteFinalizer() {
  if (!director_.MayDeviate() || CalledByLibrary() || director_.Locate().is_machinery) return;
  polls_since_finalizer_ = 0;
}

// Nothing tells when the object is let go, so the chances come at intervals that double.
void Collector::BeforePoll() {
  if (!polls_since_finalizer_ || !std::has_single_bit(++*polls_since_finalizer_)) return;
  if (director_.Choose(kCollectPoint, director_.current()) > 0) {
    v8::Isolate::GetCurrent()->LowMemoryNotification();
  }
}

}  // namespace gyre::explore
