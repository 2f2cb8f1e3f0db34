#include "sim/replay.h"

#include "isa/ops/scalar/print.h"
#include "sim/output/record/spool.h"
#include "sim/output/trace/reader.h"

namespace aivsim {
namespace {

using trace::Item;

/// A launch's pieces. Cores want them in another order than the file has them, so they wait in a spool.
struct StoredLaunch {
  Spool spool;
  std::vector<std::vector<Spool::Chunk>> blocks;
};

class StoredSource final : public BlockSource {
 public:
  explicit StoredSource(StoredLaunch& launch) : launch_(launch) {}

  void start(uint64_t block) override {
    block_ = block;
    next_ = 0;
  }

  /// The record of a block ends early if another block faulted.
  bool pull(Piece& piece, Turn& /*turn*/) override {
    if (block_ < launch_.blocks.size() && next_ < launch_.blocks[block_].size()) {
      launch_.spool.read(launch_.blocks[block_][next_++], piece);
    } else {
      piece = {};
      piece.block = block_;
      piece.progress = Progress::kFaulted;
    }
    return true;
  }

  double share_done() const override {
    return block_ < launch_.blocks.size()
               ? static_cast<double>(next_) / static_cast<double>(launch_.blocks[block_].size() + 1)
               : 0;
  }

 private:
  StoredLaunch& launch_;
  uint64_t block_ = 0;
  size_t next_ = 0;
};

void require_same_instructions(const trace::Reader& reader, const Config& config) {
  const trace::Header& header = reader.header();
  const SourceLoc file{reader.place().file};
  if (!header.whole)
    throw InputError(file, "this trace has only some cores or cycles; a replay needs a whole one");
  for (const auto& [key, value] : trace::shaping_keys(config, header.label.tiled)) {
    const auto recorded = header.made_for.find(key);
    if (recorded != header.made_for.end() && recorded->second == value) continue;
    throw InputError(
        file, "{} is {}, but the instructions of @{} were made for {}; run it again under this config", key,
        value, header.code.name, recorded == header.made_for.end() ? "another value" : recorded->second);
  }
}

void add_event(const Item& item, Piece& piece) {
  for (const Tail& tail : item.tails)
    piece.tails.push_back({piece.spans.size() + tail.span, tail.used_bytes});
  piece.events.push_back(item.event);
  piece.digests.push_back(item.digest);
  piece.spans.insert(piece.spans.end(), item.spans.begin(), item.spans.end());
  if (item.event.kind == EventKind::kSync && item.event.on.kind == SyncKind::kAllCores)
    piece.progress = Progress::kAllCores;
}

/// Reads to the end of the launch. Returns the faults in it.
std::vector<Diagnostic> store(trace::Reader& reader, bool check, StoredLaunch& stored) {
  std::vector<Diagnostic> faults;
  Piece piece;
  for (const Item* item = &reader.next(); item->kind != Item::Kind::kEndLaunch; item = &reader.next()) {
    if (item->kind == Item::Kind::kBlock) stored.blocks.resize(item->block + 1);
    if (item->kind == Item::Kind::kEvent) add_event(*item, piece);
    if (item->kind == Item::Kind::kFinding) {
      const bool is_fault = item->finding.severity == Severity::kError;
      if (is_fault) faults.push_back(item->finding);
      if (check || is_fault || item->finding.kind == kPrintKind) piece.findings.push_back(item->finding);
    }
    if (item->kind != Item::Kind::kBreak && item->kind != Item::Kind::kEndBlock) continue;
    if (item->kind == Item::Kind::kEndBlock && item->progress != Progress::kMore)
      piece.progress = item->progress;
    piece.block = stored.blocks.size() - 1;
    stored.blocks.back().push_back(stored.spool.write(piece));
    piece = {};
  }
  return faults;
}

/// The launch whose header the reader has just given.
LaunchResult replay_launch(trace::Reader& reader, const Config& config, LaunchOptions options,
                           ChipHistory& history) {
  require_same_instructions(reader, config);
  const trace::Header& header = reader.header();
  StoredLaunch stored;
  const std::vector<Diagnostic> faults = store(reader, options.check, stored);
  options.blocks = header.blocks;
  options.label = header.label;
  options.history = &history;
  if (!header.has_places) history.l2 = nullptr;
  LaunchResult result = launch(
      header.code, config, header.memory, [&] { return std::make_unique<StoredSource>(stored); }, options);
  // Under other timing, a block may run out of record before the one that faulted gets to its fault.
  if (!result.faulted()) result.diagnostics.insert(result.diagnostics.end(), faults.begin(), faults.end());
  if (options.check && !header.label.checked) {
    result.diagnostics.push_back(
        {Severity::kNote,
         "unchecked",
         "the trace was made with --no-check, so it has no findings that need values, and loads "
         "whose last lanes are masked off may seem to race",
         {}});
  }
  return result;
}

}  // namespace

void replay_trace(const std::string& path, const Config& config, const LaunchOptions& options,
                  const std::function<void(const LaunchLabel&, LaunchResult)>& done) {
  ChipHistory history;
  const auto replay_once_before = [&](const LaunchOptions& first) {
    trace::Reader reader(path);
    while (reader.next().kind == Item::Kind::kLaunch) replay_launch(reader, config, first, history);
  };
  trace::Reader reader(path);
  while (reader.next().kind == Item::Kind::kLaunch) {
    if (reader.header().label.is_repeat && history.launches == 0)
      warm_up(options, history, {}, replay_once_before);
    LaunchResult result = replay_launch(reader, config, options, history);
    done(reader.header().label, std::move(result));
  }
}

}  // namespace aivsim
