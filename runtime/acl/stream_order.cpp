#include "runtime/acl/stream_order.h"

#include <utility>

namespace aivsim::rt {

bool StreamOrder::Record::is_among(const StreamClock& finished) const {
  const auto count = finished.find(stream);
  return count != finished.end() && count->second >= clock.at(stream);
}

void StreamOrder::learn(const StreamClock& finished, bool is_idle) {
  merge_into(host_, finished);
  if (is_idle) std::erase_if(records_, [&](const Record& record) { return record.is_among(host_); });
}

void StreamOrder::begin(const Task& task, uint64_t stream, const StreamClock& clock) {
  current_ = {task.name, task.uses, stream, clock};
}

void StreamOrder::touch(const uint8_t* first, const Access& access) {
  const Use use = access.atomic ? kUpdated : access.write ? kWritten : kRead;
  const bool is_dense = access.stride <= access.bytes;
  for (uint64_t row = 0; row < (is_dense ? 1 : access.rows); ++row) {
    const uint64_t begin = number_of_address(first) + row * access.stride;
    current_->bytes.update(begin, begin + (is_dense ? access.stride * (access.rows - 1) : 0) + access.bytes,
                           [&](uint8_t& uses) { uses |= use; });
  }
}

std::string StreamOrder::race_between(const Record& other, const Record& own) {
  const auto verb = [](uint8_t uses) { return uses == kRead ? "reads" : "writes"; };
  std::string found;
  for (const Range& range : own.uses) {
    if (!range.allocation) continue;
    const uint64_t base = number_of_address(range.begin);
    own.bytes.any_of(base, base + range.bytes, [&](uint64_t from, uint64_t to, uint8_t mine) {
      return other.bytes.any_of(from, to, [&](uint64_t begin, uint64_t end, uint8_t theirs) {
        if (mine == theirs && (mine == kRead || mine == kUpdated)) return false;
        found = fmt::format(
            "it {} bytes [{}, {}) of {}, which {} {} on another stream, and nothing orders the two; record "
            "an event "
            "after the one that should be first, and make the other's stream wait for it",
            verb(mine), begin - base, end - base, range.name, other.name, verb(theirs));
        return true;
      });
    });
    if (!found.empty()) break;
  }
  return found;
}

std::string StreamOrder::end() {
  if (records_.size() == kStreamDepth) records_.pop_front();
  const Record& own = records_.emplace_back(*std::exchange(current_, std::nullopt));
  for (const Record& other : records_) {
    if (other.is_among(own.clock)) continue;
    if (std::string race = race_between(other, own); !race.empty()) return race;
  }
  return {};
}

}  // namespace aivsim::rt
