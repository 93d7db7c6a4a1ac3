// An addon of Node's C++ API, which gyre must refuse before any of it runs.

#include <cstdio>

namespace v8 {
class Isolate;
}

namespace node {
[[gnu::visibility("default")]] void* GetCurrentEventLoop(v8::Isolate* isolate);
}

[[gnu::visibility("default")]] void* Start() { return node::GetCurrentEventLoop(nullptr); }

[[gnu::constructor]] void Announce() { std::puts("the addon ran"); }
