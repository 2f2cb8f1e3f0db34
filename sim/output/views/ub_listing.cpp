// --ub-map and --dump-ub.
#include <algorithm>
#include <set>

#include "isa/base/strings.h"
#include "sim/io/tensor_file.h"
#include "sim/output/report/profile.h"
#include "sim/output/views/slice.h"
#include "sim/output/views/ub_map.h"
#include "sim/output/views/views.h"

namespace aivsim::views {
namespace {

std::string title_of(const UbRegion& region) {
  return fmt::format("{}({}{})", region.name.empty() ? "" : printable(region.name) + " ",
                     region.name.empty() && !region.is_declared ? "written at " : "",
                     short_place(region.loc));
}

class UbTable final : public Listener {
 public:
  explicit UbTable(Excerpt excerpt) : excerpt_(std::move(excerpt)) {}

  void begin_launch(const RecordedLaunch& launch) override {
    constexpr size_t kMostKernelsMapped = 20;
    name_ = printable(name_with_operands(launch));
    block_.reset();
    if (mapped_.contains(name_)) return;
    if (mapped_.size() == kMostKernelsMapped) {
      ++left_out_;
      return;
    }
    mapped_.insert(name_);
    map_.emplace(launch);
  }

  void piece(size_t core, const Piece& piece, std::span<const Times> times) override {
    if (!block_ && excerpt_.has_core(core)) block_ = piece.block;
    if (map_ && block_ == piece.block) map_->add(piece, times);
  }

  void end_launch() override {
    if (map_ && block_) add_table(*block_, map_->regions());
    map_.reset();
  }

  std::string finish() override {
    return text_ + (left_out_ == 0 ? ""
                                   : fmt::format("\n--ub-map: left out {} of other kernels.\n",
                                                 counted(left_out_, "call")));
  }

 private:
  void add_table(uint64_t block, const std::vector<UbRegion>& regions) {
    constexpr std::string_view kRow = "{:>7} {:>9} {:>9} {:>11} {:>11}  {}\n";
    text_ +=
        fmt::format("\nUB of block {} of {}: {}\n", block, name_, ub_sentence(regions, peak_of(regions)));
    if (!regions.empty())
      text_ += fmt::format(kRow, "address", "bytes", "used", "from cycle", "to cycle", "buffer");
    for (const UbRegion& region : regions) {
      const auto cycle = [&](Cycle at) { return region.has_lifetime() ? grouped(at) : "-"; };
      text_ +=
          fmt::format(kRow, fmt::format("{:#x}", region.address), grouped(region.bytes),
                      grouped(region.used_bytes), cycle(region.from), cycle(region.until), title_of(region));
    }
  }

  Excerpt excerpt_;
  std::set<std::string> mapped_;
  uint64_t left_out_ = 0;
  std::string name_;
  std::optional<uint64_t> block_;
  std::optional<UbMap> map_;
  std::string text_;
};

/// Only letters, digits and `_`.
std::string file_stem_of(const UbRegion& region) {
  std::string stem = region.name;
  std::erase(stem, ']');
  std::replace_if(
      stem.begin(), stem.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return stem.empty() ? fmt::format("ub_{:#x}", region.address) : stem;
}

class UbDump final : public Listener {
 public:
  UbDump(Breakpoint breakpoint, std::filesystem::path folder)
      : breakpoint_(std::move(breakpoint)), folder_(std::move(folder)) {}

  Breakpoint* breakpoint() override { return breakpoint_.ub.empty() ? &breakpoint_ : nullptr; }

  void begin_launch(const RecordedLaunch& launch) override {
    most_blocks_ = std::max(most_blocks_, launch.result.blocks);
    if (breakpoint_.ub.empty()) {
      files_.add(launch.code);
    } else if (!regions_) {
      map_.emplace(launch, breakpoint_.events);
      kernel_ = printable(name_of(launch));
    }
  }

  void piece(size_t /*core*/, const Piece& piece, std::span<const Times> times) override {
    if (map_ && piece.block == breakpoint_.block) map_->add(piece, times);
  }

  void end_launch() override {
    if (map_) regions_ = map_->regions();
    map_.reset();
  }

  std::string finish() override {
    const LineChoice line{breakpoint_.file, breakpoint_.line};
    if (!regions_) return fmt::format("\n--dump-ub: nothing was saved, as {}.\n", why_not(line));
    std::string text =
        fmt::format("\nUB of block {} of {} before {} (visit {}), in {}:\n", breakpoint_.block, kernel_,
                    line.text(), breakpoint_.visit, printable_up_to(PATH_MAX, folder_.native()));
    make_folder(folder_);
    FileBatch batch;
    std::set<std::string> stems;
    for (const UbRegion& region : *regions_) {
      if (!region.exists) continue;
      std::string stem = file_stem_of(region);
      while (!stems.insert(stem).second) stem += '_';
      text += save(batch, stem, region);
    }
    batch.commit();
    return stems.empty() ? text + "  it has no buffer\n" : text;
  }

 private:
  std::string why_not(const LineChoice& line) const {
    if (std::string missing = files_.missing(line); !missing.empty()) return missing;
    if (breakpoint_.block >= most_blocks_) return fmt::format("there is no block {}", breakpoint_.block);
    if (breakpoint_.visits != 0)
      return fmt::format("block {} came to {} only {}", breakpoint_.block, line.text(),
                         counted(breakpoint_.visits, "time"));
    return fmt::format("block {} ran no instruction on {}; plain C++ and the code of threads have none",
                       breakpoint_.block, line.text());
  }

  /// Gives a line about it.
  std::string save(FileBatch& batch, const std::string& stem, const UbRegion& region) const {
    const size_t width = bytes_of(region.type);
    const uint64_t count = region.bytes / width;
    const uint8_t* const first = breakpoint_.ub.data() + region.address;
    add_tensor(batch, folder_ / (stem + ".npy"), {region.type, {count}, {first, first + region.bytes}});
    Tensor undefined{DType::kBool, {count}, std::vector<uint8_t>(count)};
    for (uint64_t at = 0; at < region.bytes; ++at)
      undefined.bytes[at / width] |= breakpoint_.undefined.at(region.address + at) != 0 ? 1 : 0;
    add_tensor(batch, folder_ / (stem + ".undefined.npy"), undefined);
    return fmt::format("  {}.npy: {}[{}] at {:#x} ({}), {} undefined\n", stem, aivsim::name_of(region.type),
                       count, region.address, short_place(region.loc),
                       grouped(std::count(undefined.bytes.begin(), undefined.bytes.end(), 1)));
  }

  Breakpoint breakpoint_;
  std::filesystem::path folder_;
  KernelFiles files_;
  uint64_t most_blocks_ = 0;
  std::string kernel_;
  std::optional<UbMap> map_;
  std::optional<std::vector<UbRegion>> regions_;
};

}  // namespace
}  // namespace aivsim::views

std::unique_ptr<aivsim::Listener> aivsim::make_ub_table(const Excerpt& excerpt) {
  return std::make_unique<views::UbTable>(excerpt);
}

std::unique_ptr<aivsim::Listener> aivsim::make_ub_dump(const Breakpoint& breakpoint,
                                                       const std::string& folder) {
  return std::make_unique<views::UbDump>(breakpoint, folder);
}
