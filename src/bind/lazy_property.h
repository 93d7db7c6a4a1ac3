// Properties that are computed when first read, yet look like plain values to reflection.

#ifndef GYRE_SRC_BIND_LAZY_PROPERTY_H_
#define GYRE_SRC_BIND_LAZY_PROPERTY_H_

#include <v8-function-callback.h>

namespace gyre::bind {

// The embedder slot, in the context that made the holder, of the function that gives the values.
// It cannot be the getter's data: the snapshot would store a second copy of all that it reaches.
inline constexpr int kLazyLoaderSlot = 7;

// The getter for v8::Object::SetLazyDataProperty. Its data is the number to pass to that function.
void LoadLazyProperty(v8::Local<v8::Name> name, const v8::PropertyCallbackInfo<v8::Value>& info);

}  // namespace gyre::bind

#endif  // GYRE_SRC_BIND_LAZY_PROPERTY_H_
