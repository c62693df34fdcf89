#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace heddle {

// Both throw an Error that names the file and the cause. A file that cannot be written whole is removed.
std::string readFile(const std::filesystem::path& path, size_t mostBytes = std::string::npos);
void writeFile(const std::filesystem::path& path, std::string_view bytes);

// Throws an Error if it cannot.
void writeStandardOutput(std::string_view bytes);

// Leaves anything but a plain file alone, such as /dev/stdout.
void removePlainFile(const std::filesystem::path& path);

// The program or shared library that this code was linked into.
std::filesystem::path ownBinary();

// Changes whenever `binary` is rebuilt, so that caches do not outlive the code that filled them.
std::string buildStamp(const std::filesystem::path& binary);

}  // namespace heddle
