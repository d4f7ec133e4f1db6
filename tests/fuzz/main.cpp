// npud-fuzz --list | --target=NAME --seeds=FOLDER | --target=NAME [libFuzzer's arguments]
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "core/base/text.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/target.h"
#include "tests/support/files.h"

namespace {

const npud::fuzz::Target* chosen_target = nullptr;

// libFuzzer passes over arguments that start with two dashes.
void read_arguments(const std::vector<std::string_view>& arguments) {
  std::string seed_folder;
  for (const std::string_view argument : arguments) {
    const std::string value(npud::after(argument, "=").value_or(""));
    if (argument.starts_with("--target=")) chosen_target = &npud::fuzz::target_named(value);
    if (argument.starts_with("--seeds=")) seed_folder = value;
    if (argument != "--list") continue;
    for (const auto& target : npud::fuzz::all_targets()) std::cout << target.name << '\n';
    std::exit(0);
  }
  if (chosen_target == nullptr) throw std::invalid_argument("expected --target=NAME or --list");
  if (seed_folder.empty()) return;
  for (const auto& inputs : {chosen_target->seeds(), chosen_target->findings()}) {
    for (const auto& [name, input] : inputs) npud::testing::write_file(seed_folder + "/" + name, input);
  }
  std::exit(0);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

int LLVMFuzzerInitialize(int* argc, char*** argv) try {
  read_arguments({*argv + 1, *argv + *argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "npud-fuzz: " << error.what() << '\n';
  std::exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return chosen_target->run({reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::mt19937 random(seed);
  std::string input(data, data + size);
  if (random() % 2 == 0) {
    const size_t kept = npud::fuzz::opening_headings_size(input);
    if (kept < max_size) return kept + LLVMFuzzerMutate(data + kept, size - kept, max_size - kept);
  }
  npud::fuzz::mutate(input, random);
  input.resize(std::min(input.size(), max_size));
  std::ranges::copy(input, data);
  return input.size();
}
}
// NOLINTEND(readability-identifier-naming)
