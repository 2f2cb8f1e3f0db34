// Happens-before by brute force: a graph with a start and an end for everything that runs, and a bit for
// every byte. It shares nothing with the checker, and never sees the instruction stream.
#pragma once

#include <bitset>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace aivsim::testing {

class Reference {
 public:
  /// UB's bytes, then GM's.
  static constexpr size_t kGm = 4096;
  using Bytes = std::bitset<2 * kGm>;
  using LinePairs = std::set<std::pair<size_t, size_t>>;

  struct Access {
    size_t line = 0;
    Bytes read{};
    Bytes written{};
    bool atomic = false;
    /// Inside a vector function: the register that it goes through.
    std::string through{};
  };

  // Describe a run in program order, one block after another.
  void begin_block();
  void access(const std::string& pipe, const Access& access);
  void set_flag(const std::string& from, const std::string& to, int id);
  void wait_flag(const std::string& from, const std::string& to, int id);
  void get_buf(const std::string& pipe, int id);
  void rls_buf(const std::string& pipe, int id);
  void barrier(const std::string& pipe);
  void sync_all();
  /// A write of a word in GM, and a loop that ends when it has read that.
  void post(const std::string& pipe, int word);
  void await(int word);

  void begin_function();
  /// `kind` is VLD, VST, LD or ST. `result` and `operand` name values, or are empty.
  void function_access(const std::string& kind, const Access& access, const std::string& result,
                       const std::string& operand);
  void compute(const std::string& result, const std::string& a, const std::string& b);
  void mem_bar(const std::vector<std::string>& before, const std::vector<std::string>& after);

  /// Whether something must come before itself.
  bool deadlocks();
  /// Call only if it does not deadlock.
  LinePairs races() const;

 private:
  using Node = size_t;
  struct Work {
    Node start = 0;
    Node end = 0;
  };
  struct Placed {
    Access access;
    Work work;
    size_t block;
    size_t function;  ///< 0 outside one.
  };
  struct Block {
    Node issued = 0;
    std::map<std::string, std::vector<Work>> pipes{};
    std::map<std::string, std::vector<Node>> sets{};
    std::map<std::string, std::vector<Node>> waits{};
    std::map<int, std::vector<std::pair<std::string, Node>>> releases{};
    size_t rounds = 0;
  };
  struct Function {
    Work work{};
    std::map<std::string, std::vector<Node>> ends{};   ///< By kind of access.
    std::map<std::string, std::vector<Node>> gates{};  ///< By the kind that they hold back.
    std::map<std::string, Node> values{};
  };

  Node node_after(const std::vector<Node>& earlier);
  Work command(const std::string& pipe);
  /// A node that holds the pipe back.
  Node hold(const std::string& pipe);
  /// A node that comes when the pipe's work so far is done, and holds nothing back.
  Node signal(const std::string& pipe);
  Node node_of(int word);
  void pair_flags(const std::string& flag);
  bool close(Node node, std::vector<int>& state);

  std::vector<std::vector<Node>> before_;
  std::vector<std::bitset<4096>> ancestors_;
  std::vector<Placed> accesses_;
  std::vector<Node> meetings_;
  std::map<int, Node> words_;
  Block block_;
  Function function_;
  size_t blocks_ = 0;
  size_t functions_ = 0;
};

}  // namespace aivsim::testing
