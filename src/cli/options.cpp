#include "cli/options.h"

#include <algorithm>
#include <cstdlib>

#include "support/error.h"

namespace heddle::cli {

bool takeFlag(Command& words, std::string_view name) {
  auto end = std::ranges::find(words, "--"), kept = std::remove(words.begin(), end, name);
  bool found = kept != end;
  words.erase(kept, end);
  return found;
}

std::optional<std::string> takeOption(Command& words, std::string_view name) {
  std::optional<std::string> value;
  for (auto word = words.begin(); word != words.end() && *word != "--";) {
    size_t equals = word->find('=');
    if (word->substr(0, equals) != name) {
      ++word;
    } else if (equals != std::string::npos) {
      value = word->substr(equals + 1);
      word = words.erase(word);
    } else if (word + 1 == words.end() || word[1].starts_with("--")) {
      throw Error("{} needs a value", name);
    } else {
      value = word[1];
      word = words.erase(word, word + 2);
    }
  }
  return value;
}

std::optional<double> takeTimeout(Command& words) {
  constexpr double kLongest = 1e8;
  auto text = takeOption(words, "--timeout");
  if (!text) return std::nullopt;
  char* end = nullptr;
  double seconds = std::strtod(text->c_str(), &end);
  if (*end || !(seconds > 0)) throw Error("--timeout takes a positive number of seconds, not '{}'", *text);
  return std::min(seconds, kLongest);
}

}  // namespace heddle::cli
