#include "support/cards.h"

#include <algorithm>

#include "support/error.h"

namespace heddle {

const Card& cardNamed(std::string_view name) {
  std::string names;
  for (const Card* card : kCards) {
    if (std::ranges::equal(name, card->name, {}, [](unsigned char c) { return std::tolower(c); }))
      return *card;
    names += format("{}{}", names.empty() ? "" : ", ", card->name);
  }
  throw Error("there is no GPU called '{}'; choose one of {}", name, names);
}

}  // namespace heddle
