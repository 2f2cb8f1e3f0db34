#include "tools/sweep/digest.h"

#include "sim/config/keys.h"
#include "sim/io/files.h"

namespace aivsim::sweep {

std::string digest_of(Config config) {
  std::string text;
  const auto add = [&](const std::vector<Key>& keys) {
    for (const Key& key : keys) (text += value_text(key)) += '\n';
  };
  add(fixed_keys(config));
  for (auto& [name, row] : config.timing) {
    text += name;
    add(row_keys({}, row));
  }
  return digest_of(text);
}

std::string file_digest(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail_on(path, "read", errno);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::vector<char> chunk(1 << 16);
  while (const size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get()))
    XXH3_128bits_update(state.get(), chunk.data(), size);
  if (std::ferror(file.get()) != 0) fail_on(path, "read", errno);
  return digest_of(XXH3_128bits_digest(state.get()));
}

const std::string& build_digest() {
  static const std::string digest = file_digest("/proc/self/exe");
  return digest;
}

}  // namespace aivsim::sweep
