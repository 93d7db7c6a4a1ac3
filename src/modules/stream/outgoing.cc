#include "src/modules/stream/outgoing.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "src/bind/utf8.h"

namespace gyre {
namespace {

constexpr size_t kMostUtf8BytesPerUnit = 3;
// Copying this much costs less than finding a view's memory, or another entry in the system call.
constexpr size_t kLargestCopiedView = 1024;

}  // namespace

int Outgoing::Add(v8::Local<v8::Value> data, bool latin1) {
  if (data->IsString()) return AddText(data.As<v8::String>(), latin1);
  if (!data->IsArrayBufferView()) return UV_EINVAL;
  AddView(data.As<v8::ArrayBufferView>());
  return 0;
}

int Outgoing::AddText(v8::Local<v8::String> text, bool latin1) {
  const size_t length = text->Length();
  auto encode = [&](std::span<char> space) {
    if (!latin1) return bind::WriteUtf8(isolate_, text, space);
    text->WriteOneByteV2(isolate_, 0, length, reinterpret_cast<uint8_t*>(space.data()));
    return length;
  };
  if (length * (latin1 ? 1 : kMostUtf8BytesPerUnit) <= FreeScratch().size()) {
    AddScratch(encode(FreeScratch()));
    return 0;
  }
  OwnedBytes& copy = copies_.emplace_back();
  if (!copy.Resize(latin1 ? length : text->Utf8LengthV2(isolate_))) return UV_ENOMEM;
  char* data = reinterpret_cast<char*>(copy.data());
  AddPiece(data, encode({data, copy.size()}));
  return 0;
}

void Outgoing::AddView(v8::Local<v8::ArrayBufferView> view) {
  const size_t size = view->ByteLength();
  if (size <= std::min(kLargestCopiedView, FreeScratch().size())) {
    AddScratch(view->CopyContents(FreeScratch().data(), size));
    return;
  }
  views_.push_back(view);
  AddPiece(static_cast<char*>(view->Buffer()->Data()) + view->ByteOffset(), size);
}

void Outgoing::AddPiece(char* data, size_t size) {
  pieces_.push_back({.base = data, .len = size});
  size_ += size;
}

void Outgoing::AddScratch(size_t size) {
  char* data = FreeScratch().data();
  scratch_used_ += size;
  if (pieces_.empty() || pieces_.back().base + pieces_.back().len != data) {
    AddPiece(data, size);
    return;
  }
  pieces_.back().len += size;
  size_ += size;
}

bool Outgoing::KeepRest(size_t count, Storage& storage) {
  auto first = pieces_.begin();
  while (first + 1 < pieces_.end() && count >= first->len) count -= (first++)->len;
  *first = {.base = first->base + count, .len = first->len - count};
  pieces_.erase(pieces_.begin(), first);

  for (const auto view : views_) storage.stores.push_back(view->Buffer()->GetBackingStore());
  // A script could unmap such a buffer before a simulated stream has read it.
  const bool may_shrink = std::ranges::any_of(
      storage.stores, [](const auto& store) { return store->IsResizableByUserJavaScript(); });
  for (uv_buf_t& piece : pieces_) {
    const bool in_scratch = std::greater_equal()(piece.base, scratch_.begin()) &&
                            std::less()(piece.base, scratch_.end());
    if (!in_scratch && !may_shrink) continue;
    OwnedBytes& copy = copies_.emplace_back();
    if (!copy.Resize(piece.len)) return false;
    piece.base = static_cast<char*>(std::memcpy(copy.data(), piece.base, piece.len));
  }
  storage.copies = std::move(copies_);
  return true;
}

}  // namespace gyre
