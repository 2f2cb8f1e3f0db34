// The compiler driver's pure parts: its lexer, its rewrites and its reading of a command line.
#include "tools/driver/rewriter.h"

#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "isa/base/strings.h"
#include "tools/driver/command_line.h"

namespace aivsim::driver {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Kind = Argument::Kind;

/// On one line, with single spaces, and without our namespace and prefix.
std::string rewritten(const std::string& text) {
  std::string result = rewrite(text, "k.asc", {{"/ours"}}).text;
  EXPECT_EQ(std::count(result.begin(), result.end(), '\n'), std::count(text.begin(), text.end(), '\n'));
  for (const std::string noise : {"::aivsim::native::", "aivsim_"}) {
    for (size_t at = result.find(noise); at != std::string::npos; at = result.find(noise))
      result.erase(at, noise.size());
  }
  return join(split(result, " \n"), " ");
}

std::string in_function(const std::string& body) {
  return rewritten("__aicore__ void f() {\n" + body + "\n}");
}

std::string error_of(const std::string& text) {
  try {
    return "no error: " + rewritten(text);
  } catch (const SourceError& error) {
    return error.what();
  }
}

TEST(DriverLexer, KeepsLiteralsWholeAndFollowsLineMarkers) {
  const Lexed lexed =
      lex("1'000 0x1p-3 /* {\n*/ '\\''\n# 40 \"a \\\"b\\\"\\303\\251.h\" 1\nR\"x(\n)\")x\" a>>=b // "
          "}\n#pragma it's\n",
          "k");
  Words places;
  for (const Token& token : lexed.tokens)
    places.push_back(lexed.files[token.place.file] + ":" + std::to_string(token.place.line) + " " +
                     std::string(token.text));
  EXPECT_THAT(places,
              ElementsAre("k:1 1'000", "k:1 0x1p-3", "k:2 '\\''", "a \"b\"é.h:40 R\"x(\n)\")x\"",
                          "a \"b\"é.h:41 a", "a \"b\"é.h:41 >", "a \"b\"é.h:41 >=", "a \"b\"é.h:41 b"));
  EXPECT_EQ(lexed.directives.size(), 1);
}

TEST(Rewriter, LeavesPlainCxxAlone) {
  const std::string text =
      "friend void operator<<<T>(A, B);\nint f() { for (;;) a[aicore] = \"k<<<1>>>() __gm__\"; }\n#pragma "
      "pack(1)\n";
  EXPECT_EQ(rewrite(text, "k").text, text);
  EXPECT_FALSE(is_ascend_c(text));
  EXPECT_TRUE(is_ascend_c("k<<<1>>>();"));
  EXPECT_TRUE(is_ascend_c("__gm__ int* p;"));
}

TEST(Rewriter, ALaunchTakesItsKernelsParameterNames) {
  EXPECT_EQ(rewritten("template <class T> __global__ void k(__gm__ T* x, P<1, 2> p, int, int n = 4);\n"
                      "if (a) ::n::k<A<1, (2 > 1)>><<<8,\n0, s>>>(0, f(\"\\n\"),\n0, 5);"),
            "template <class T> void k( T* x, P<1, 2> p, int, int n = 4); if (a) "
            "Launch(\"::n::k<A<1, (2 > 1)>>\", {\"x\", \"p\", \"0\", \"n\"}, 8, 0, s) "
            "([=](auto&... arguments) { ::n::k<A<1, (2 > 1)>>(arguments...); }, nullptr, f(\"\\n\"), 0, 5);");
}

TEST(Rewriter, ALaunchOfAnUnknownKernelQuotesItsArguments) {
  EXPECT_THAT(rewritten("else t->k[i]<<<n<1>>>>(g(\"a\"), y + 64);"),
              HasSubstr("else Launch(\"t->k[i]\", {\"g(\\\"a\\\")\", \"y + 64\"}, n<1>) ("));
  EXPECT_EQ(rewritten("while (a) (*p)<<<1>>>();"),
            "while (a) Launch(\"(*p)\", {}, 1) ([=](auto&... arguments) { (*p)(arguments...); });");
}

TEST(Rewriter, AVectorFunctionIsAtTheLineOfItsName) {
  const std::string scope = "{ const VectorScope scope1(__PRETTY_FUNCTION__, 3);";
  EXPECT_EQ(
      rewritten("__simd_vf__ void d();\n__simd_vf__ E<(sizeof(T) > 1), X{}>\nf<int>(int a = {})\n{ b; }"),
      "void d(); __attribute__((flatten)) E<(sizeof(T) > 1), X{}> f<int>(int a = {}) " + scope + " b; }");
  EXPECT_EQ(in_function("if (a)\n__VEC_SCOPE__ { b; } else c;"),
            "void f() { if (a) " + scope + " { b; } } else c; }");
}

TEST(Rewriter, AGuardKeepsAnElseWithItsIf) {
  EXPECT_EQ(in_function("if (a) while (b) if (c) d; else e; else g;"),
            "void f() { if (a) { Loop loop1(false, 1, Loop::kWhile); while (b) { loop1.trip(true); if (c) d; "
            "else e; } "
            "loop1.trip(false); } else g; }");
  EXPECT_EQ(in_function("do for (T x : y); while (z);"),
            "void f() { { Loop loop1(false, 1, Loop::kWhile); do { loop1.trip(true); { Loop loop2(false, 1, "
            "Loop::kCounter); for "
            "(T x : y) { loop2.trip(true); ; } "
            "loop2.trip(false); } } while (z); loop1.trip(false); } }");
}

TEST(Rewriter, GuardsOnlyTheUsersDeviceCode) {
  for (const char* head :
       {"[aicore] void f()", "[host, aicore] int f()", "__aicore__ K::K() : a{1}, b<T>{2}",
        "auto l = []() __aicore__", "__simd_callee__ bool operator<(K k) const",
        "__aicore__ void f() requires (N > 1)", "__aicore__ void f() requires requires { T::a; }"})
    EXPECT_THAT(rewritten(head + std::string(" { g([] { for (;;) {} }); }")), HasSubstr("Loop")) << head;
  EXPECT_THAT(rewritten("__aicore__ void f(); void g() { for (;;) {} }"), Not(HasSubstr("Loop")));
  EXPECT_EQ(rewritten("# 1 \"/ours/a.h\"\n__simd_vf__ void f() { for (;;) {} }"),
            "# 1 \"/ours/a.h\" __attribute__((flatten)) void f() { for (;;) {} }");
}

TEST(Rewriter, OnlyACounterFromZeroInStepsOfOneIsCounted) {
  const auto guard = [](const std::string& header) { return in_function("for (" + header + ") {}"); };
  for (const char* header : {"U i = 0; i < n; ++i", "U i{}; n > i; i++", "U i(0U); i != f(a && b); i += 1",
                             "U i = static_cast<uint16_t>(0), j = 4; i < c<A, B>(p.i); --j, i = i + 1"})
    EXPECT_THAT(guard(header), HasSubstr("loop1(__is_same(U, unsigned short), 1, Loop::kCounter)")) << header;
  EXPECT_THAT(guard("i = 0; i < n; ++i"), HasSubstr("__is_same(decltype(i), unsigned short)"));
  for (const char* header : {"U i = 1; i < n; ++i", "U i = f(0); i < n; ++i", "U i = 0; i < n; i += 2",
                             "U i = 0; i < n; i += 10", "U i = 0; i < n; ++j", "U i = 0; i < n && a; ++i",
                             "U i = 0; i < n - i; ++i", "U i = 0;; ++i", ";;", "U i : r"})
    EXPECT_THAT(guard(header), HasSubstr("loop1(false, 1,")) << header;
}

TEST(Rewriter, PassesOnUnrollCountsWithTheirMacros) {
  const auto guard = [](const std::string& lines) { return in_function(lines + "\nwhile (a) {}"); };
  EXPECT_THAT(guard("#pragma unroll"), HasSubstr("f() { { Loop loop1(false, Loop::kWhole,"));
  EXPECT_THAT(guard("#pragma nounroll"), HasSubstr("unsigned(1)"));
  EXPECT_THAT(guard("#define A B + A\n#define B (2)\n#define N 9\n#undef N\n#pragma unroll A * N"),
              HasSubstr("unsigned((2) + A * N)"));
  EXPECT_THAT(guard("#pragma GCC ivdep"), Not(HasSubstr("pragma")));
}

TEST(Rewriter, MovesObjectsButNotPointersIntoUb) {
  const std::string text =
      in_function("static __ubuf__ T<1, 2> a[4][N], *p = a, b; extern __ubuf__ char rest[];");
  EXPECT_THAT(
      text,
      HasSubstr("{ T<1, 2> (&a)[4][N] = *static_cast<::std::remove_reference_t<decltype(a)>*>(static_ub("));
  EXPECT_THAT(text, HasSubstr("sizeof(a), 32)), *p = a, &b = *"));
  EXPECT_THAT(
      text,
      HasSubstr("(&rest)[] = "
                "*static_cast<::std::remove_reference_t<decltype(rest)>*>(static_cast<void*>(block().ub));"));
  EXPECT_EQ(
      in_function("__ubuf__ T* p[2]; __ubuf__ T& r = *q; using U = __ubuf__ T; typedef __ubuf__ T V[2];"),
      "void f() { T* p[2]; T& r = *q; using U = T; typedef T V[2]; }");
}

TEST(Rewriter, GivesAnExtendedVectorTypeItsSizeInBytes) {
  EXPECT_THAT(rewrite("typedef short four __attribute__((ext_vector_type(4)));", "k.asc").text,
              HasSubstr("vector_size(sizeof(short) * (4))"));
}

TEST(Rewriter, PutsARefusalInPlaceOfCodeForAnotherUnit) {
  for (const auto& [text, message] :
       {std::pair("__global__ __mix__(1, 2) void k() { odd(); }", "'__mix__' is for the cube"),
        {"__aicore__ void f() { if (a) { mad(odd()); } }", "'mad' is for the cube"}}) {
    const std::string rewritten = rewrite(text, "k.asc").text;
    EXPECT_THAT(rewritten, HasSubstr(std::string("refuse_unsupported(\"") + message));
    EXPECT_THAT(rewritten, ::testing::Not(HasSubstr("odd")));
  }
}

TEST(Rewriter, SaysWhereInputIsMalformed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"k<<<1, 0>>(x);", "expected '>>>'"},
      {"; <<<1>>>(x);", "expected a kernel's name"},
      {"k<<<>>>(x);", "a launch takes"},
      {"k<<<1, 2, 3, 4, 5>>>(x);", "a launch takes"},
      {"f() {\n", "this '{' is never closed"},
      {"f(a];", "this ']' does not match the '('"},
      {"a = \"b;", "missing terminating \""},
      {"a = R\"(b;", "this raw string is never closed"},
      {"#pragma unroll\nint a;", "'#pragma unroll' must be followed by a loop"},
      {"__aicore__ void f() { for (;;) }", "expected a statement"},
      {"__aicore__ void f() { do {} }", "this 'do' has no 'while'"},
      {"__ubuf__ float a[4];", "'a' is in UB, so it must be declared inside a device function"},
      {"__aicore__ void f() { __ubuf__ int a[1] = {1}; }", "'a' is in UB and cannot be initialised"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(error_of("# 7 \"a.h\"\n" + text), HasSubstr("a.h:7: error: " + message));
}

TEST(Rewriter, NamesItsLimits) {
  EXPECT_THAT(error_of(std::string(1000, '{') + std::string(1000, '}')), HasSubstr("no error"));
  EXPECT_THAT(error_of(std::string(1001, '{')),
              HasSubstr("k.asc:1: error: brackets are nested more than 1000 deep"));
  EXPECT_THAT(error_of("__aicore__ void f() { for (;;) " + join(Words(257, "if (a)"), " ") + "; }"),
              HasSubstr("statements are nested more than 256 deep"));
  EXPECT_THAT(error_of("#define A 1\n#pragma unroll " + join(Words(257, "A"), "+") + "\nfor (;;);"),
              HasSubstr("more than 256 macros"));
  EXPECT_THAT(error_of(std::string((128 << 20) + 1, ' ')), HasSubstr("limit of 128 MiB"));
}

TEST(Rewriter, OnlyALaunchThatIsKeptMakesKernelsThreads) {
  const auto has_threads = [](const std::string& body) {
    return rewrite(
               "# 1 \"/lib/l.h\" 1 3\n__aicore__ void f();\nvoid start() { k<<<1, 2, 0, s>>>(); }\n"
               "# 2 \"k.asc\" 2\n__global__ void k() {}\nint main() {" +
                   body + "}",
               "k.asc")
        .notes.has_threads;
  };
  EXPECT_TRUE(has_threads("start();"));
  EXPECT_FALSE(has_threads(""));
}

TEST(Rewriter, TheHostsPrintfIsNotALibrarysForTheDevice) {
  const std::string library =
      "# 1 \"/lib/l.h\" 1 3\ntemplate <class... A> __aicore__ void printf(const char*, A...);\n# 2 \"k.asc\" "
      "2\n";
  const std::string users =
      "__aicore__ void k() { printf(a); }\nint main() { log.printf(b); return printf(c); }\n";
  EXPECT_THAT(rewritten(library + users),
              ::testing::EndsWith("{ printf(a); } int main() { log.printf(b); return ::printf(c); }"));
  EXPECT_THAT(rewritten(users), Not(HasSubstr("::printf")));
  EXPECT_THAT(rewritten(library + "struct Log { void printf(int); };\n" + users), Not(HasSubstr("::printf")));
}

TEST(Rewriter, AnAssertionIsTheCLibrarysOnTheDeviceToo) {
  EXPECT_THAT(
      rewritten(
          "# 1 \"/lib/l.h\" 1 3\nnamespace device { __aicore__ void __assert_fail(int); }\n# 2 \"k.asc\" 2\n"
          "__aicore__ void k() { a ? void(0) : __assert_fail(1); }\nint main() { __assert_fail(2); }\n"),
      ::testing::EndsWith("{ a ? void(0) : ::__assert_fail(1); } int main() { ::__assert_fail(2); }"));
}

TEST(Rewriter, AnyTokensGiveTheSameLinesOrAnError) {
  const Words pieces = split(
      "k|i|0|for|while|do|if|else|try|<<<|>>>|<|>|::|;|;|,|=|:|++|*|\n|__aicore__|__simd_vf__|__global__|"
      "__ubuf__|__VEC_SCOPE__|[aicore]|R\"(\n)\"|\n#pragma unroll k\n|\n#define k k "
      "i\n|k<<<1>>>|(|(|{|{|[|)|)|)|)",
      "|");
  std::mt19937 random(1);
  size_t accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text = "__aicore__ void f() {";
    std::string closers = "}";
    for (size_t left = random() % 16; left > 0 || !closers.empty(); left -= left > 0 ? 1 : 0) {
      const std::string piece = left == 0 ? ")" : pieces[random() % pieces.size()];
      if (piece == "(" || piece == "{" || piece == "[")
        closers += piece == "(" ? ')' : piece == "{" ? '}' : ']';
      if (piece != ")") text += piece + " ";
      if (piece != ")" || closers.empty()) continue;
      text += closers.back();
      closers.pop_back();
    }
    accepted += error_of(text).starts_with("no error") ? 1 : 0;
  }
  EXPECT_GT(accepted, 1000);
}

TEST(DriverCommandLine, SortsItsWordsAndDropsTheVendors) {
  const CommandLine line = parse_command_line(
      split("-std=gnu++17 --npu-arch=dav-3510 -D A=1 -MD -MF d -oapp a.asc b.cpp -xasc c.cc -x none d.o "
            "-ltiling_api -l m "
            "--cce-simd-vf-fusion=false -mllvm -cce-x --cce-auto-sync=off --cce-new -std=c++23"));
  EXPECT_EQ(line.output, "app");
  EXPECT_THAT(line.words_of(Kind::kFlag), ElementsAre("-std=gnu++20", "-D", "A=1", "-DAIVSIM_NO_FUSION",
                                                      "-DAIVSIM_NO_AUTO_SYNC", "-std=c++23"));
  EXPECT_THAT(line.words_of(Kind::kDependencyFlag), ElementsAre("-MD", "-MF", "d"));
  EXPECT_THAT(line.words_of(Kind::kLinkerInput), ElementsAre("d.o", "-l", "m"));
  Words languages;
  for (const Argument& argument : line.arguments) {
    if (argument.kind == Kind::kSource) languages.push_back(argument.language);
  }
  EXPECT_THAT(languages, ElementsAre("asc", "c++", "asc"));
  EXPECT_THAT(line.warnings, ElementsAre("'--cce-new' is ignored"));
  for (const char* wrong : {"--npu-arch=dav-2201", "--npu-soc Ascend910B1", "-lib", "-o"})
    EXPECT_THROW(parse_command_line(split(wrong)), UsageError) << wrong;
  EXPECT_THAT(split_response_file("a\\ b\n '' \"c 'd\"e"), ElementsAre("a b", "", "c 'de"));
}

}  // namespace
}  // namespace aivsim::driver
