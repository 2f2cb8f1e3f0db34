// aivsim-accuracy: prints how far the model is from the published measurements.
#include <iostream>

#include <boost/program_options.hpp>

#include "isa/base/diagnostic.h"
#include "tools/accuracy/accuracy.h"

int main(int argc, char** argv) {
  namespace po = boost::program_options;
  try {
    std::string cases;
    std::string filter;
    std::vector<std::string> settings;
    po::options_description options("Reruns the accuracy set against the published figures");
    options.add_options()("help,h", "show this");
    options.add_options()("cases",
                          po::value(&cases)->default_value(AIVSIM_ACCURACY_CASES)->value_name("FILE"),
                          "the set to run");
    options.add_options()("filter", po::value(&filter)->value_name("TEXT"),
                          "only figures whose name has this");
    options.add_options()("set", po::value(&settings)->value_name("KEY=VALUE"), "change a config key");
    po::variables_map given;
    po::store(po::command_line_parser(argc, argv).options(options).positional({}).run(), given);
    po::notify(given);
    if (given.count("help") != 0) {
      std::cout << options;
    } else {
      std::cout << aivsim::accuracy_table(aivsim::measure_accuracy(cases, filter, settings));
    }
    return 0;
  } catch (const aivsim::InputError& error) {
    const std::string place = to_string(error.loc());
    std::cerr << (place.empty() ? "aivsim-accuracy" : place) << ": error: " << error.what() << "\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "aivsim-accuracy: error: " << error.what() << "\n";
    return 2;
  }
}
