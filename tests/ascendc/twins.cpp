#include "tests/ascendc/twins.h"

#include <random>
#include <regex>

#include "isa/base/strings.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

constexpr int kBytes = 8192;

constexpr const char* kAround = R"(func.func @twin(%g: G, %ub_image: G_ui8) {
  %ub = pto.castptr #0 : i64 -> P_ui8
  %base = pto.castptr #0 : i64 -> P
  %u = pto.castptr #2048 : i64 -> P
  %w = pto.castptr #4096 : i64 -> P
  pto.mte_gm_ub %ub_image, %ub, #0, #8192 nburst(#1, #0, #0) : G_ui8, P_ui8, i64, i64, i64, i64, i64
  pto.barrier #pto.pipe<PIPE_ALL>
  $body
  pto.barrier #pto.pipe<PIPE_ALL>
  pto.set_atomic_none
  pto.mte_ub_gm %ub, %ub_image, #8192 nburst(#1, #0, #0) : P_ui8, G_ui8, i64, i64, i64, i64
  return
})";

std::string replaced(const std::string& text, const std::regex& pattern,
                     const std::function<std::string(const std::smatch&)>& by) {
  std::string result;
  auto rest = text.begin();
  for (std::sregex_iterator match(text.begin(), text.end(), pattern); match != std::sregex_iterator();
       ++match) {
    result.append(rest, (*match)[0].first).append(by(*match));
    rest = (*match)[0].second;
  }
  return result.append(rest, text.end());
}

std::string expanded(const std::string& text, DType own) {
  static const std::regex kType(R"re((^|[^"\w%])([VMPGTA])(?:_(\w+))?\b(?!"))re");
  static const std::regex kConstant(R"(#(-?[\d.]+)(?::(\w+))?)");
  std::string typed = replaced(text, kType, [&](const std::smatch& match) {
    const char kind = match.str(2)[0];
    if (kind == 'M')
      return fmt::format("{}!pto.mask<b{}>", match.str(1),
                         match[3].matched ? match.str(3) : std::to_string(bits_of(own)));
    const DType type = match.str(3) == "index" ? dtype_named(fmt::format("ui{}", bits_of(own)))
                       : match[3].matched      ? dtype_named(match.str(3))
                                               : own;
    const std::string name(name_of(type));
    return match.str(1) + (kind == 'V'   ? fmt::format("!pto.vreg<{}x{}>", 2048 / bits_of(type), name)
                           : kind == 'T' ? name
                           : kind == 'A' ? "!pto.align"
                                         : fmt::format("!pto.ptr<{}, {}>", name, kind == 'P' ? "ub" : "gm"));
  });
  std::string constants;
  size_t count = 0;
  typed = replaced(typed, kConstant, [&](const std::smatch& match) {
    const std::string type = match[2].matched ? match.str(2) : "i64";
    const bool needs_point =
        type.find('f') != std::string::npos && match.str(1).find('.') == std::string::npos;
    constants += fmt::format("%k{} = arith.constant {}{} : {}\n", ++count, match.str(1),
                             needs_point ? ".0" : "", type);
    return fmt::format("%k{}", count);
  });
  return typed.insert(typed.find('\n') + 1, constants);
}

std::string vector_function(const Twin& twin) {
  const int width = static_cast<int>(bytes_of(twin.type));
  const std::string index = fmt::format("ui{}", 8 * width);
  std::string text = "pto.vecscope {\n%all = pto.pset_b8 \"PAT_ALL\" : M_8\n";
  for (const int i : {0, 1, 2})
    text +=
        fmt::format("%{} = pto.vlds %base[#{}:index] : P -> V\n", "abc"[i], (kTwinInputs + 256 * i) / width);
  for (const int i : {0, 1})
    text += fmt::format("%{} = pto.plds %ub[#{}], \"NORM\" : P_ui8, i64 -> M\n", "mn"[i],
                        kTwinInputs + 768 + 32 * i);
  text += fmt::format("%i = pto.vci #0:{0} : {0} -> V_{0}\n", index) + twin.text + "\n";
  // The results' types are the text's own.
  for (const int i : {0, 1, 2, 3}) {
    const char name = "rspq"[i];
    if (!twin.defines(name)) continue;
    std::smatch match;
    std::regex_search(twin.text, match,
                      std::regex(fmt::format(R"((%\w+, )?%{}\b[^=\n]*=.*(?:->|:) (.*))", name)));
    const std::string type = split(match.str(2), ", ").at(match[1].matched ? 1 : 0);
    text += i < 2 ? fmt::format(
                        "%{0}8 = pto.vbitcast %{0} : {1} -> V_ui8\n"
                        "pto.vsts %{0}8, %ub[#{2}:index], %all : V_ui8, P_ui8, M_8\n",
                        name, type, kTwinResults + 256 * i)
                  : fmt::format("pto.psts %{}, %ub[#{}], \"NORM\" : {}, P_ui8, i64\n", name,
                                kTwinResults + 448 + 32 * i, type);
  }
  return text + "}";
}

}  // namespace

bool Twin::defines(char name) const {
  for (const std::string& line : split(text, "\n")) {
    for (const std::string& word : split(line.substr(0, line.find(" = ")), " ,")) {
      if (line.find(" = ") != std::string::npos && word == std::string{'%', name} && line.starts_with('%'))
        return true;
    }
  }
  return false;
}

void Twin::compare() const {
  SCOPED_TRACE(fmt::format("{} in {}", name_of(type), text));
  std::mt19937 random(7);  // NOLINT(cert-msc51-cpp)
  Bytes gm(kBytes);
  Bytes ub(kBytes);
  for (Bytes* bytes : {&gm, &ub}) std::generate(bytes->begin(), bytes->end(), std::ref(random));

  std::string whole = kAround;
  whole.replace(whole.find("$body"), 5, is_vector_code ? vector_function(*this) : text);
  Outcome expected;
  ASSERT_EQ(input_error_of([&] {
              expected = run_text(expanded(whole, type), {.buffers = {gm, ub}, .options = {.check = false}});
            }),
            "");
  ASSERT_EQ(expected.diagnostics(), "");

  const auto kernel = [&](uint8_t* global, uint8_t* image) {
    uint8_t* const base = native::block().ub;
    set_ctrl(0);
    copy_gm_to_ubuf(base, image, 0, 1, kBytes / 32, 0, 0);
    pipe_barrier(PIPE_ALL);
    builtins(base, global);
    pipe_barrier(PIPE_ALL);
    set_atomic_none();
    set_loop_size_ubtoout(1U << 21U | 1U);
    copy_ubuf_to_gm(image, base, 0, 1, kBytes / 32, 0, 0);
  };
  const NativeOutcome outcome = run_kernel({.flags = "--no-check"}, kernel, gm, ub);
  ASSERT_TRUE(outcome.is_clean());
  EXPECT_EQ(std::mismatch(ub.begin(), ub.end(), expected.buffers[1].begin()).first - ub.begin(), kBytes);
  EXPECT_EQ(std::mismatch(gm.begin(), gm.end(), expected.buffers[0].begin()).first - gm.begin(), kBytes);
  for (const InstCost& inst : expected.result.insts) {
    const bool is_named = text.find(std::string(inst.name) + " ") != std::string::npos;
    const bool is_address = inst.name == "pto.addptr";
    EXPECT_TRUE(!is_named || is_address || inst.executions == 0 ||
                outcome.instructions.contains(std::string(inst.name)))
        << inst.name;
  }
}

}  // namespace aivsim::testing
