#include "ascendc/print.h"

#include <cstdlib>
#include <string_view>
#include <vector>

#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

struct Output {
  bool in_mid_line;
};

template <class T>
std::string printed(const std::string& specification, T value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value)), ' ');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

/// `options` are the flags, width and precision, after a %.
std::string converted(const std::string& options, char conversion, const Printable& value) {
  const auto is_one_of = [&](std::string_view choices) { return choices.find(conversion) != choices.npos; };
  const uint64_t whole = is_float(value.type)
                             ? convert(value.bits, value.type, DType::kI64, {Rounding::kZero, true})
                             : extend(value.bits, value.type);
  if (is_one_of("di")) return printed(options + "lld", static_cast<long long>(whole));
  if (is_one_of("uxXo")) {
    const uint64_t unsigned_whole = bits_of(value.type) == 64 ? whole : static_cast<uint32_t>(whole);
    return printed(options + "ll" + conversion, static_cast<unsigned long long>(unsigned_whole));
  }
  if (is_one_of("fFeEgGaA")) return printed(options + conversion, to_double(value.bits, value.type));
  if (conversion == 'c') return printed(options + 'c', static_cast<int>(whole));
  if (conversion == 'p') return printed(options + 's', fmt::format("{:#x}", whole).c_str());
  if (conversion != 's' || !value.is_pointer || value.bits == 0) return options + conversion;
  return printed(options + 's', from_bit_pattern<const char*>(value.bits));
}

std::string text_of(uint64_t bits, DType type) {
  return converted("%", is_float(type) ? 'f' : is_signed(type) ? 'd' : 'u', Printable(bits, type));
}

std::string type_name(DType type) {
  if (type == DType::kBF16) return "bfloat16";
  if (is_float(type) && bits_of(type) == 8) return std::string(name_of(type));
  return fmt::format("{}{}", is_float(type) ? "float" : is_signed(type) ? "int" : "uint", bits_of(type));
}

/// In brackets by `shape`, with a dash for each value that is missing.
std::string nested(const std::vector<std::string>& values, const AscendC::ShapeInfo& shape, int axis,
                   size_t& next) {
  if (axis == shape.shapeDim) return next < values.size() ? values[next++] : "-";
  std::string text;
  const char* separator = axis + 1 == shape.shapeDim ? "," : ",\n";
  for (uint32_t i = 0; i < shape.shape[axis]; ++i)
    text += (i == 0 ? "" : separator) + nested(values, shape, axis + 1, next);
  return '[' + text + ']';
}

}  // namespace

std::string formatted(const char* format, std::initializer_list<Printable> arguments) {
  std::string text;
  const Printable* argument = arguments.begin();
  for (const char* at = format; *at != 0; ++at) {
    if (*at != '%') {
      text += *at;
      continue;
    }
    std::string options = "%";
    for (++at; *at != 0 && std::strchr("0123456789.+-# *hlLjzt", *at) != nullptr; ++at) {
      if (*at == '*' && argument != arguments.end()) options += converted("%", 'd', *argument++);
      if (std::strchr("*hlLjzt", *at) == nullptr) options += *at;
    }
    if (*at == 0) return text + options;
    text += *at == '%'                    ? "%"
            : argument == arguments.end() ? options + *at
                                          : converted(options, *at, *argument++);
  }
  return text;
}

int print(const char* format, std::initializer_list<Printable> arguments) {
  const std::string text = formatted(format, arguments);
  if (native::in_kernel() && !text.empty()) {
    const bool in_mid_line = std::exchange(native::block_local<Output>().in_mid_line, text.back() != '\n');
    if (!in_mid_line && !native::in_vector_function())
      fmt::print("[AIV Block {}/{}] ", native::block().index, native::block().count);
  }
  return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
}

void fail_assertion(const char* file, int line, const char* condition, const std::string& message) {
  std::string text = fmt::format("assert({}) failed", condition);
  if (!message.empty()) text += ": " + message.substr(0, message.find_last_not_of('\n') + 1);
  if (native::in_kernel()) native::fault("trap", text);
  fmt::print(stderr, "{}:{}: {}\n", file, line, text);
  std::abort();
}

void print_dump(const Dump& dump) {
  const uint64_t element = bytes_of(dump.type);
  const uint64_t bytes = dump.count * element;
  const uint64_t ub_offset = native::address_of(dump.data) - native::address_of(native::block().ub);
  const bool in_register = dump.place == Dumped::kRegister;
  const bool in_ub = dump.place == Dumped::kUb || (dump.place == Dumped::kUbOrGm && ub_offset <= UINT32_MAX);
  const uint64_t ub_bytes = native::block().usable_ub_bytes;
  if (in_register ? bytes > AscendC::VECTOR_REG_WIDTH
                  : in_ub && (ub_offset > ub_bytes || bytes > ub_bytes - ub_offset)) {
    refuse(kinds::kOutOfBounds, "a dump of {} elements runs past the end of {}", dump.count,
           in_ub ? "UB" : "the register");
  }
  std::vector<std::string> values;
  for (uint64_t at = 0; at < bytes; at += element) {
    uint64_t bits = 0;
    if (in_register || in_ub) {
      std::memcpy(&bits, static_cast<const uint8_t*>(dump.data) + at, element);
    } else {
      // Only an instruction can tell whether the address is in an allocation.
      bits = load_element({dump.data, static_cast<int64_t>(at), static_cast<uint8_t>(element), false});
    }
    values.push_back(text_of(bits, dump.type));
  }
  std::string text;
  if (dump.shape != nullptr) {
    size_t next = 0;
    text = nested(values, *dump.shape, 0, next);
  } else {
    for (const std::string& value : values) text += (text.empty() ? "" : ", ") + value;
    text = '[' + text + ']';
  }
  fmt::print("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n{}\n", dump.label,
             in_register ? 0
             : in_ub     ? ub_offset
                         : native::address_of(dump.data),
             type_name(dump.type),
             in_register ? "REG"
             : in_ub     ? "UB"
                         : "GM",
             dump.count, text);
}

}  // namespace aivsim::ascendc
