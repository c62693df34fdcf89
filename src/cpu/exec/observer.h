#pragma once

#include "cpu/abi/observer.h"

namespace heddle::cpu {

// Null unless a tool is watching. Set once, by cuInit.
extern Observer* observer;

// Throws an Error if HEDDLE_OBSERVER names no observer.
void loadObserver();

inline bool isChecked() { return observer && observer->wishes.checks; }

}  // namespace heddle::cpu
