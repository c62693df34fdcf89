// A library's CPU back end is a shared object beside it, loaded at first use, so that a machine with a GPU
// needs nothing that the back end depends on.
#pragma once

namespace heddle::library {

struct BackEnd {
  const char* file;     // "libheddle_cudnn_cpu.so.1"
  const char* symbol;   // what it exports: a table of functions, say
  const char* package;  // the Debian package of the system library that it needs, if any
};

// The address of the symbol; keep it in a static. Throws a Failure that says what to install.
const void* loadBackEnd(const BackEnd& backEnd);

}  // namespace heddle::library
