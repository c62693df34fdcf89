// Amounts and names as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::profile {

std::string timeText(double seconds);  // "12.3 us"
std::string sizeText(double bytes);    // "16.8 MB"
std::string countText(uint64_t count, std::string_view singular, std::string_view plural);

// "ns::scale<float>(float*, int)" and "ns::scale<float>".
std::string signatureOf(const std::string& symbol);
std::string shortNameOf(std::string_view signature);

// Numbered as the compiler numbers them. None if the file cannot be read.
std::vector<std::string> readSourceLines(const std::string& path);

}  // namespace heddle::profile
