// The objects behind the API's opaque pointers. A handle is a serial number that is never dereferenced and
// never used twice, so a stale one is always recognised.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim::rt {

enum class Kind : uint8_t {
  kTensor,
  kScalar,
  kIntArray,
  kFloatArray,
  kBoolArray,
  kTensorList,
  kScalarList,
  kExecutor,
  kContext,
  kStream,
  kEvent
};

/// Each object's type has a `static constexpr Kind kKind`.
class Handles {
 public:
  template <class T>
  void* add(std::shared_ptr<T> object) {
    return add(T::kKind, std::move(object));
  }

  /// Throws Refusal, which calls the handle `name`, unless it is a live T.
  template <class T>
  std::shared_ptr<T> get(const void* handle, std::string_view name) const {
    return std::static_pointer_cast<T>(get(T::kKind, handle, name));
  }

  template <class T>
  std::shared_ptr<T> find(const void* handle) const {
    return std::static_pointer_cast<T>(find(T::kKind, handle));
  }

  /// `fate` completes "it was ..." in the message for a later use. It must be a literal.
  void remove(const void* handle, const char* fate);

  /// Such as `2 aclTensor`, for each kind that has live objects.
  std::vector<std::string> census(const void* except) const;

 private:
  void* add(Kind kind, std::shared_ptr<void> object);
  std::shared_ptr<void> get(Kind kind, const void* handle, std::string_view name) const;
  std::shared_ptr<void> find(Kind kind, const void* handle) const;

  std::map<const void*, std::shared_ptr<void>> live_;
  std::deque<std::pair<const void*, const char*>> recently_removed_;
};

}  // namespace aivsim::rt
