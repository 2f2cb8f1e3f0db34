// Call stacks from return addresses, in this program and in shared libraries that are compiled on the spot.
#include "runtime/native/symbols.h"

#include <fstream>

#include <dlfcn.h>
#include <execinfo.h>
#include <gmock/gmock.h>

#include "aivsim/native/libraries.h"
#include "runtime/native/function_names.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

using ::testing::ElementsAre;

std::vector<uintptr_t> captured;

[[gnu::noinline]] void capture() {
  std::array<void*, 128> addresses{};
  const int count = backtrace(addresses.data(), addresses.size());
  captured.clear();
  for (int i = 0; i < count; ++i) captured.push_back(reinterpret_cast<uintptr_t>(addresses[i]));
}

/// The place from which `entry` calls its argument, with the frames up to `entry` itself.
[[gnu::noinline]] SourceLoc place_in(void (*entry)(void (*)())) {
  capture();
  const size_t around = captured.size();
  entry(capture);
  const size_t inside = captured.size() - around;
  // A sanitizer adds a frame of its own to both stacks.
  const auto own = std::find_if(captured.begin(), captured.end(), [](uintptr_t address) {
    return address - reinterpret_cast<uintptr_t>(&capture) < 512;
  });
  return native::locate({own + 1, inside});
}

std::vector<std::string> frames_of(const SourceLoc& loc) {
  std::vector<std::string> lines;
  for (const CallFrame& frame : loc.stack->frames) {
    lines.push_back(fmt::format("{} {}:{}{}", frame.function, frame.file, frame.line,
                                frame.in_library ? " library" : ""));
  }
  return lines;
}

constexpr const char* kLibrary = R"(namespace aivsim::native {
template <class T> __attribute__((noinline)) void issue(void (*f)()) { f(); }
}
namespace lib {
template <int N> __attribute__((always_inline)) inline void inner(void (*f)()) {
  aivsim::native::issue<char>(f);
}
template <class T> struct Queue {
  __attribute__((always_inline)) void Push(void (*f)()) const { inner<sizeof(T)>(f); }
};
})";

constexpr const char* kKernel = R"(#include <vendor.h>
#include "helper.h"
static __attribute__((noinline)) void kernel(void (*f)()) {
  app::step(f);
}
extern "C" void direct(void (*f)()) { kernel(f); }
namespace aivsim::native {
template <class K> void start(K k, void (*f)()) { k(f); }
}
auto launch = [](auto&... arguments) { kernel(arguments...); };
extern "C" { void (*launched)(decltype(launch), void (*)()) = aivsim::native::start; }
extern "C" void twice(void (*f)()) {
  static int calls;
  if (calls++ % 2 == 0) { lib::inner<1>(f); ++calls; --calls; }
  else lib::inner<2>(f);
})";

constexpr const char* kHelper = R"(namespace app {
inline void step(void (*f)()) { lib::Queue<int>().Push(f); }
})";

class Image {
 public:
  explicit Image(const std::string& command) {
    std::filesystem::create_directory("vendor");
    std::ofstream("vendor/vendor.h") << kLibrary;
    std::ofstream("kernel.cpp") << kKernel;
    std::ofstream("helper.h") << kHelper;
    const std::array folders{"vendor/"};
    native::note_library_files(folders.data(), folders.size());
    const std::string whole =
        command + " -std=c++17 -shared -fPIC -fno-optimize-sibling-calls -Ivendor -o kernel.so";
    if (std::system(whole.c_str()) != 0) throw std::runtime_error("failed: " + whole);
    handle_ = dlopen("./kernel.so", RTLD_NOW);
  }
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image() { dlclose(handle_); }

  void* symbol(const char* name) const { return dlsym(handle_, name); }
  SourceLoc place(const char* name) const {
    return place_in(reinterpret_cast<void (*)(void (*)())>(symbol(name)));
  }

 private:
  Scratch scratch_;
  void* handle_;
};

class Stacks : public ::testing::TestWithParam<std::string> {
 protected:
  bool is_clang() const { return GetParam().starts_with("clang"); }
  void SetUp() override {
    if (is_clang() && std::system("command -v clang++ >/dev/null") != 0)
      GTEST_SKIP() << "there is no clang++";
  }
};

TEST_P(Stacks, ShowAtTheUsersLineAndKeepInlinedCalls) {
  const Image image(GetParam() + " kernel.cpp");
  const SourceLoc loc = image.place("direct");
  const std::string helper = is_clang() ? "./helper.h" : "helper.h";
  EXPECT_EQ(to_string(loc), helper + ":2");
  EXPECT_TRUE(native::has_line_information(loc));
  EXPECT_THAT(
      frames_of(loc),
      ElementsAre("lib::inner vendor/vendor.h:6 library", "lib::Queue::Push vendor/vendor.h:9 library",
                  "app::step " + helper + ":2", "kernel kernel.cpp:4", "direct kernel.cpp:6"));
  EXPECT_EQ(image.place("direct").stack, loc.stack);
}

TEST_P(Stacks, EndAtTheKernelFunction) {
  const Image image(GetParam() + " kernel.cpp");
  struct Lambda {};
  static void (*start)(Lambda, void (*)());
  start = *static_cast<decltype(start)*>(image.symbol("launched"));
  capture();
  const size_t around = captured.size();
  start({}, capture);
  captured.resize(captured.size() - around + 1);
  const SourceLoc loc = native::locate(captured);
  EXPECT_EQ(frames_of(loc).back(), "kernel kernel.cpp:4");
}

TEST_P(Stacks, KeepAnAbsolutePath) {
  const Image image(GetParam() + " \"$PWD/kernel.cpp\"");
  EXPECT_EQ(to_string(image.place("direct")), (std::filesystem::current_path() / "helper.h:2").string());
}

INSTANTIATE_TEST_SUITE_P(Compilers, Stacks,
                         ::testing::Values("g++ -O1 -g1 -gno-statement-frontiers -gno-inline-points",
                                           "g++ -O0 -g3", "g++ -O1 -g -gdwarf-4",
                                           "clang++ -O1 -g1 -fdebug-info-for-profiling", "clang++ -O1 -g"));

TEST(Symbols, PlacesInAStrippedImageStayDistinct) {
  const Image image("g++ -O1 -s kernel.cpp");
  const SourceLoc first = image.place("twice");
  const SourceLoc second = image.place("twice");
  EXPECT_EQ(first.file, "[kernel.so]");
  EXPECT_FALSE(native::has_line_information(first));
  EXPECT_NE(first.line, second.line);
  EXPECT_EQ(first.stack->frames.back().function, "twice");
}

constexpr uint32_t kLineOfCall = __LINE__ + 1;
void calls_back(void (*back)()) { back(); }

TEST(Symbols, AFileIsNamedAsTheCompilerWasGivenIt) {
  EXPECT_THAT(frames_of(place_in(calls_back)),
              ElementsAre(fmt::format("aivsim::testing::calls_back {}:{}", __FILE__, kLineOfCall)));
}

TEST(Symbols, AnAddressInNoImageHasNoFrame) {
  const std::array<uintptr_t, 2> wild{1, UINTPTR_MAX};
  EXPECT_EQ(native::locate(wild).stack, nullptr);
  EXPECT_EQ(native::locate({}).stack, nullptr);
}

TEST(Symbols, NamesHaveScopesAndNoArguments) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"void a::B<int, c<2> >::f<2>(char const*) const", "a::B::f"},
      {"unsigned int const& (anonymous namespace)::f<void ()>(int (*)(char))", "f"},
      {"std::enable_if<((N)<(3))&&((N)>(1)), void>::type a::f<2>()", "a::f"},
      {"a::name[abi:cxx11]()", "a::name"},
      {"auto a::f(int) const::{lambda(auto:1&)#2}::operator()<int>(int&) const", "a::f::lambda"},
      {"bool a::operator< <int>(int, int)", "a::operator<"},
      {"a::B::operator->() &&", "a::B::operator->"},
      {"a::B::operator[](unsigned long)", "a::B::operator[]"},
      {"a::B::operator unsigned int() const", "a::B::operator unsigned int"},
      {"a::operators(int)", "a::operators"},
      {"walk<(lambda at a.cpp:4:57)>", "walk"},
      {"f<(", "f"}};
  for (const auto& [declaration, name] : cases) EXPECT_EQ(native::plain_name(declaration), name);
  EXPECT_EQ(native::name_of_symbol("_ZN1A1QIiE5EnQueEv.isra.0"), "A::Q::EnQue");
  EXPECT_EQ(native::name_of_symbol("_ZN1a2bcI?"), "a::bc");
  EXPECT_EQ(native::name_of_symbol("f"), "f");
}

}  // namespace
}  // namespace aivsim::testing
