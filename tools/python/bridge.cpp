// The one function through which Python reaches the simulator. Requests and answers are JSON, and
// runtime/python/aivsim/_bridge.py sends one at a time.
#include <csignal>
#include <map>

#include "sim/output/report/writers.h"
#include "tools/python/operators.h"

namespace aivsim::python {
namespace {

Json dtypes_json() {
  Json all = Json::array();
  for (const DTypeInfo& info : kDTypes) {
    all.push_back({{"name", info.name},
                   {"pypto", info.pypto},
                   {"bits", info.bits},
                   {"bytes", bytes_of(info.type)},
                   {"is_float", is_float(info.type)},
                   {"is_signed", is_signed(info.type)}});
  }
  return all;
}

/// Python acts on a signal only between its own instructions. So while one of these lives, Ctrl-C also ends
/// the launch that keeps it from getting there.
class CtrlC {
 public:
  CtrlC() {
    pressed = false;
    sigaction(SIGINT, nullptr, &pythons);
    if (pythons.sa_handler == SIG_DFL || pythons.sa_handler == SIG_IGN) return;
    struct sigaction both = pythons;
    both.sa_sigaction = [](int number, siginfo_t* info, void* context) {
      pressed = true;
      (pythons.sa_flags & SA_SIGINFO) != 0 ? pythons.sa_sigaction(number, info, context)
                                           : pythons.sa_handler(number);
    };
    sigaction(SIGINT, &both, nullptr);
  }
  ~CtrlC() { sigaction(SIGINT, &pythons, nullptr); }

  static inline std::atomic<bool> pressed;

 private:
  static inline struct sigaction pythons;
};

class Bridge {
 public:
  /// The text, and the arrays that it points to, last until the next request.
  const char* answer(const char* request, const std::atomic<bool>& stop) {
    Json answer;
    try {
      outputs_.clear();
      answer = dispatch(Json::parse(request), stop);
    } catch (const std::exception& error) {
      const auto* const input = dynamic_cast<const InputError*>(&error);
      const SourceLoc loc = input != nullptr ? input->loc() : SourceLoc();
      answer = {{"error", error.what()}, {"file", loc.file}, {"line", loc.line}, {"column", loc.column}};
    }
    text_ = answer.dump(-1, ' ', false, Json::error_handler_t::replace);
    return text_.c_str();
  }

 private:
  Json dispatch(const Json& request, const std::atomic<bool>& stop) {
    const std::string action = request.at("action");
    if (action == "dtypes") return {{"dtypes", dtypes_json()}};
    if (action == "op") return call_operator(request, stop, outputs_);
    if (action == "open") {
      Session& session =
          sessions_.try_emplace(++opened_, rt::options_from(request.at("options").get<std::string>().c_str()))
              .first->second;
      return {{"session", opened_}, {"chip", session.chip()}};
    }
    const uint64_t number = request.at("session");
    Session& session = sessions_.at(number);
    if (action == "load") return session.load(request);
    if (action == "launch") return session.launch(request, stop);
    const auto ended = sessions_.extract(number);
    return action == "close" ? session.close() : Json::object();
  }

  std::map<uint64_t, Session> sessions_;
  uint64_t opened_ = 0;
  std::vector<Tensor> outputs_;
  std::string text_;
};

}  // namespace
}  // namespace aivsim::python

extern "C" const char* aivsim_request(const char* request) {
  // Never destroyed, since a launch may still be running when the process ends.
  static auto* const bridge = new aivsim::python::Bridge;
  const aivsim::python::CtrlC ctrl_c;
  return bridge->answer(request, aivsim::python::CtrlC::pressed);
}
