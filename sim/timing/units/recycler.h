#pragma once

#include <deque>
#include <vector>

namespace aivsim {

/// Hands out objects that stay where they are. One that was given back keeps its old contents.
template <class T>
class Recycler {
 public:
  T* take() {
    if (free_count_ != 0) return free_[--free_count_];
    free_.push_back(nullptr);
    return &all_.emplace_back();
  }
  void give_back(T* item) { free_[free_count_++] = item; }
  void give_all_back() {
    free_count_ = 0;
    for (T& item : all_) give_back(&item);
  }

 private:
  std::deque<T> all_;
  std::vector<T*> free_;
  size_t free_count_ = 0;
};

}  // namespace aivsim
