// A queue that allocates only while it grows.
#pragma once

#include <boost/circular_buffer.hpp>

namespace aivsim {

template <class T>
class Fifo : public boost::circular_buffer<T> {
 public:
  void push_back(T item) {
    if (this->full()) this->set_capacity(2 * this->capacity() + 4);
    boost::circular_buffer<T>::push_back(std::move(item));
  }
};

}  // namespace aivsim
