#include "tools/sweep/cache.h"

#include "isa/base/diagnostic.h"
#include "sim/io/files.h"
#include "tools/sweep/digest.h"

namespace aivsim::sweep {
namespace {

constexpr uint64_t kMaxEntryBytes = 1 << 20;

/// An entry's second line, which shows that the first is whole and is this key's.
std::string seal_of(const std::string& key, std::string_view text) {
  return "\n" + digest_of(key + std::string(text)) + "\n";
}

}  // namespace

Outcome Cache::find(const std::string& key) const {
  if (std::error_code ignored; !std::filesystem::exists(path_of(key), ignored)) return {};
  try {
    const std::string entry = read_text(path_of(key), kMaxEntryBytes);
    const std::string text = entry.substr(0, entry.find('\n'));
    return entry == text + seal_of(key, text) ? outcome_from(text).value_or(Outcome{}) : Outcome{};
  } catch (const InputError&) {
    return {};
  }
}

void Cache::store(const std::string& key, std::string_view outcome_text) const {
  make_folder(path_of(key).parent_path());
  replace_file(path_of(key), std::string(outcome_text) + seal_of(key, outcome_text));
}

}  // namespace aivsim::sweep
