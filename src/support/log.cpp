#include "support/log.h"

#include <cstdio>
#include <sstream>

#include "support/format.h"
#include "support/settings.h"

namespace heddle {
namespace {

constexpr unsigned bit(Log channel) { return 1u << static_cast<unsigned>(channel); }

void write(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

unsigned enabledChannels() {
  unsigned channels = bit(Log::Problems);
  std::istringstream list(setting("HEDDLE_LOG").value_or(""));
  for (std::string word; std::getline(list, word, ',');) {
    if (word == "off")
      channels = 0;
    else if (word == "api")
      channels |= bit(Log::Api);
    else if (word == "jit")
      channels |= bit(Log::Jit);
    else
      write(format("heddle: HEDDLE_LOG has no `{}`; it takes off, or a list of api and jit\n",
                   printable(word)));
  }
  return channels;
}

}  // namespace

bool logs(Log channel) {
  static const unsigned channels = enabledChannels();
  return channels & bit(channel);
}

void log(Log channel, std::string_view message) {
  if (logs(channel)) write(format("heddle: {}\n", message));
}

void report(const Diagnostic& diagnostic) {
  if (logs(Log::Problems)) write("heddle: " + render(diagnostic));
}

}  // namespace heddle
