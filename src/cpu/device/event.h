#pragma once

#include <set>
#include <span>

#include "cpu/device/object.h"
#include "cpu/device/shared_file.h"
#include "cpu/device/task.h"

namespace heddle::cpu {

class Capture;

class Event final : public Object {
 public:
  using Handle = CUevent;
  static constexpr const char* kNoun = "event";

  Event(Context* context, unsigned flags);
  Event(Context* context, const SharedFile::Reference& exported);

  TaskPtr record(const Origin& origin, std::span<const TaskPtr> after);

  // A task that is done when the latest record is, in whichever process that was; or null.
  TaskPtr completion(const Origin& origin);
  bool reached() const;

  // The latest record in this process, or null.
  const TaskPtr& marker() const { return marker_; }

  SharedFile::Reference exported() const;

  const unsigned flags;

  // Set while the latest record was captured, and stands for these nodes.
  std::shared_ptr<Capture> capture;
  std::set<CUgraphNode> captured;

 private:
  struct Shared;

  TaskPtr marker_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace heddle::cpu
