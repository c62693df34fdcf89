#pragma once

namespace heddle::cli {

// Tries each part of the toolkit, and prints what it finds and the remedies. Returns whether a program can be
// built and, if `withDevice`, run.
bool diagnoseSetUp(bool withDevice);

}  // namespace heddle::cli
