// Makes a variable that is declared in UB a reference into the block's UB:
//
//     __ubuf__ float x[64];    float (&x)[64] = *static_cast<...>(static_ub(...));
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

struct Declarator {
  /// kNone if it declares something that is not in UB itself, such as a pointer.
  size_t name = Source::kNone;
  /// The token after it and its initialiser.
  size_t end = 0;
  bool is_initialised = false;
  std::string attributes;
};

/// The first one of a statement includes the type.
Declarator read_declarator(const Source& source, size_t at) {
  Declarator declarator;
  bool is_object = true;
  while (!source.closes(at) && !source.is_any(at, {";", ",", "=", "{"})) {
    size_t after = source.after_attribute(at);
    if (after != at) {
      declarator.attributes += source.spelling({at, after}) + " ";
    } else if ((after = source.after_template_arguments(at)) == Source::kNone) {
      if (source.is_word(at)) declarator.name = at;
      const bool is_type = source.is_word(at) || source[at] == "::" || source[at - 1] == "decltype";
      is_object = is_object && (is_type || source[at] == "[");
      after = source.next(at);
    }
    at = after;
  }
  declarator.is_initialised = source.is_any(at, {"=", "{"});
  while (!source.closes(at) && !source.is_any(at, {";", ","})) {
    const size_t after = source.after_template_arguments(at);
    at = after != Source::kNone ? after : source.next(at);
  }
  declarator.end = at;
  if (!is_object) declarator.name = Source::kNone;
  return declarator;
}

std::string storage(const std::string& name, const std::string& attributes) {
  // Each instantiation of the function has a lambda, and so a key, of its own.
  const std::string key = "[] { static char aivsim_key; return &aivsim_key; }()";
  const std::string alignment = attributes.empty()
                                    ? "32"
                                    : "[] { struct aivsim_type { alignas(32) " + attributes +
                                          "char aivsim_byte; }; return alignof(aivsim_type); }()";
  return "::aivsim::native::static_ub(" + key + ", sizeof(" + name + "), " + alignment + ")";
}

}  // namespace

void place_in_ub(Source& source, size_t statement, bool in_device_code) {
  bool is_in_ub = false;
  size_t storage_class = Source::kNone;
  for (size_t at = statement;;) {
    if (source.is_any(at, {"typedef", "using", "template", "return", "operator"})) return;
    if (source.is_any(at, {"static", "extern"})) storage_class = at;
    is_in_ub = is_in_ub || source.is_any(at, {"__ubuf__", "__local_mem__"});
    size_t after = source[at] == "<" ? source.after_template_arguments(at) : source.after_attribute(at);
    if (after == at && (source.is_word(at) || source[at] == "::")) ++after;
    if (after == at || after == Source::kNone) break;
    at = after;
  }
  if (!is_in_ub) return;

  std::string shared_attributes;
  for (size_t at = statement; at == statement || source[at - 1] == ",";) {
    const Declarator declarator = read_declarator(source, at);
    const std::string attributes = shared_attributes + declarator.attributes;
    if (at == statement) shared_attributes = attributes;
    // A function's definition is not followed by further declarators.
    if (declarator.name == Source::kNone && !in_device_code) return;
    at = declarator.end + 1;
    if (declarator.name == Source::kNone) continue;
    const std::string name(source[declarator.name]);
    const bool is_extern = source[storage_class] == "extern";
    if (!in_device_code && !is_extern)
      source.fail(declarator.name,
                  "'" + name + "' is in UB, so it must be declared inside a device function");
    if (declarator.is_initialised)
      source.fail(declarator.name, "'" + name + "' is in UB and cannot be initialised");
    if (storage_class != Source::kNone) source.replace(storage_class, in_device_code ? "" : "static");
    source.replace(declarator.name, source[declarator.name + 1] == "[" ? "(&" + name + ")" : "&" + name);
    // An `extern` array is the UB that the others leave. Outside a function it has the device's address, 0.
    const std::string address = !is_extern       ? storage(name, attributes)
                                : in_device_code ? "static_cast<void*>(::aivsim::native::block().ub)"
                                                 : "[] { void* volatile start = nullptr; return start; }()";
    if (source.closes(declarator.end)) source.fail(declarator.name, "expected ';' after '" + name + "'");
    source.insert_before(declarator.end, " = *static_cast<::std::remove_reference_t<decltype(" + name +
                                             ")>*>(" + address + ")");
  }
}

}  // namespace aivsim::driver
