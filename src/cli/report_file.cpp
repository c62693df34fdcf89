#include "cli/report_file.h"

#include <unistd.h>

#include <cstring>

#include "support/error.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

Error cannotWrite(const std::string& name, int error = errno) {
  return Error("cannot write {}: {}", name, std::strerror(error));
}

// Follows links. Empty for what cannot be replaced: a pipe, a device, or a file in a read-only folder.
fs::path replaceablePath(const std::string& name) {
  std::error_code problem;
  fs::path path = fs::absolute(name);
  if (path.string().starts_with("/dev/std") || path.string().starts_with("/dev/fd/")) return {};
  if (!fs::exists(fs::symlink_status(path, problem))) return path;
  path = fs::canonical(path, problem);
  return fs::is_regular_file(path, problem) && ::access(path.parent_path().c_str(), W_OK) == 0 ? path
                                                                                               : fs::path();
}

}  // namespace

ReportFile::ReportFile(std::string name) : name_(std::move(name)), target_(replaceablePath(name_)) {
  static unsigned drafts = 0;
  if (!target_.empty()) draft_ = target_.parent_path() / format(".heddle-{}-{}", ::getpid(), drafts++);
  stream_.open(draft_.empty() ? fs::path(name_) : draft_, std::ios::binary);
  if (!stream_) throw cannotWrite(name_);
}

ReportFile::~ReportFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void ReportFile::commit() {
  stream_.close();
  if (!stream_) throw cannotWrite(name_);
  if (draft_.empty()) return;
  std::error_code problem;
  if (fs::file_status earlier = fs::status(target_, problem); fs::exists(earlier))
    fs::permissions(draft_, earlier.permissions(), problem);
  fs::rename(draft_, target_, problem);
  // A file that is mounted into a container can only be overwritten.
  if (problem == std::errc::device_or_resource_busy)
    fs::copy_file(draft_, target_, fs::copy_options::overwrite_existing, problem);
  if (problem) throw cannotWrite(name_, problem.value());
}

void checkReportPath(const std::string& name, const Command& words) {
  if (name.empty()) throw Error("a report's file name is empty");
  for (std::string_view extension : {".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp", ".ptx", ".py"})
    if (name.ends_with(extension))
      throw Error("{} is named like a source file; give the report another name", name);
  std::error_code ignored;
  fs::path path = fs::absolute(name);
  for (const std::string& word : words)
    if (fs::equivalent(word, path, ignored)) throw Error("the report would replace {}", word);
  if (fs::is_directory(path, ignored)) throw Error("cannot write {}: it is a folder", name);
  if (fs::exists(path, ignored) && ::access(path.c_str(), W_OK) != 0) throw cannotWrite(name);
  // A draft that is never committed shows whether the folder has room.
  if (replaceablePath(name).empty()) return;
  ReportFile trial(name);
  if (!(trial.stream() << '\n' << std::flush)) throw cannotWrite(name);
}

}  // namespace heddle::cli
