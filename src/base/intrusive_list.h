// A list that allocates nothing and owns nothing. A member leaves it when destroyed.
// One thread only.

#ifndef GYRE_SRC_BASE_INTRUSIVE_LIST_H_
#define GYRE_SRC_BASE_INTRUSIVE_LIST_H_

#include <vector>

namespace gyre {

class ListLink {
 public:
  ListLink() = default;
  ListLink(const ListLink&) = delete;
  ListLink& operator=(const ListLink&) = delete;
  ~ListLink() { Unlink(); }

  void Unlink() {
    previous_->next_ = next_;
    next_->previous_ = previous_;
    previous_ = next_ = this;
  }

 private:
  template <typename T>
  friend class IntrusiveList;

  ListLink* previous_ = this;
  ListLink* next_ = this;
};

template <typename T>
class IntrusiveList {
 public:
  bool empty() const { return ends_.next_ == &ends_; }
  T& front() const { return *static_cast<T*>(ends_.next_); }

  void Append(T& member) {
    ListLink& link = member;
    link.previous_ = ends_.previous_;
    link.next_ = &ends_;
    ends_.previous_->next_ = &link;
    ends_.previous_ = &link;
  }

  template <typename Predicate>
  bool AnyOf(Predicate predicate) const {
    for (ListLink* link = ends_.next_; link != &ends_; link = link->next_) {
      if (predicate(*static_cast<T*>(link))) return true;
    }
    return false;
  }

  // Oldest first.
  std::vector<T*> ToVector() const {
    std::vector<T*> members;
    for (ListLink* link = ends_.next_; link != &ends_; link = link->next_) {
      members.push_back(static_cast<T*>(link));
    }
    return members;
  }

 private:
  ListLink ends_;
};

}  // namespace gyre

#endif  // GYRE_SRC_BASE_INTRUSIVE_LIST_H_
