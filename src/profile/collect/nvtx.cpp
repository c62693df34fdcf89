// NVTX's header-only library loads this one, as NVTX_INJECTION64_PATH names it, and lets it fill in its
// functions.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <bit>
#include <set>

#include "profile/collect/recorder.h"

namespace heddle::profile {
namespace {

using Annotation = CallRecord::Kind;

std::string textOf(const char* text) { return text ? text : ""; }

std::string textOf(const wchar_t* wide) {
  std::string text;
  for (; wide && *wide; ++wide) {
    auto code = std::bit_cast<uint32_t>(*wide);
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += static_cast<char>(more ? (0xff80 >> more) | (code >> 6 * more) : code);
    while (more--) text += static_cast<char>(0x80 | (code >> 6 * more & 0x3f));
  }
  return text;
}

// A registered string, or a domain, is a pointer to its text.
template <class Handle, class Char>
Handle intern(const Char* text) {
  static auto& mutex = *new std::mutex;
  static auto& texts = *new std::set<std::string>;
  std::lock_guard lock(mutex);
  return reinterpret_cast<Handle>(const_cast<char*>(texts.insert(textOf(text)).first->c_str()));
}

std::string textOf(const nvtxEventAttributes_t* event) {
  switch (event ? event->messageType : 0) {
    case NVTX_MESSAGE_TYPE_ASCII: return textOf(event->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE: return textOf(event->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED:
      return textOf(reinterpret_cast<const char*>(event->message.registered));
    default: return "";
  }
}

void annotate(Annotation kind, uint64_t object, std::string text = {}) {
  Recorder::instance().note({.kind = kind, .object = object, .text = std::move(text)});
}

template <class Message>
void mark(const Message* message) {
  annotate(Annotation::Mark, 0, textOf(message));
}

std::atomic<uint64_t> startedRanges{0};

template <class Message>
nvtxRangeId_t startRange(const Message* message) {
  nvtxRangeId_t range = ++startedRanges;
  annotate(Annotation::StartRange, range, textOf(message));
  return range;
}

void endRange(nvtxRangeId_t range) { annotate(Annotation::EndRange, range); }

// Programs are told that levels are not tracked, as they are when no tool is attached.
template <class Message>
int pushIn(nvtxDomainHandle_t domain, const Message* message) {
  annotate(Annotation::PushRange, reinterpret_cast<uintptr_t>(domain), textOf(message));
  return NVTX_NO_PUSH_POP_TRACKING;
}

int popIn(nvtxDomainHandle_t domain) {
  annotate(Annotation::PopRange, reinterpret_cast<uintptr_t>(domain));
  return NVTX_NO_PUSH_POP_TRACKING;
}

template <class Message>
int push(const Message* message) {
  return pushIn(nullptr, message);
}

template <class Char>
void nameThread(uint32_t thread, const Char* name) {
  annotate(Annotation::NameThread, thread, textOf(name));
}

template <class Char>
nvtxStringHandle_t registerString(nvtxDomainHandle_t, const Char* text) {
  return intern<nvtxStringHandle_t>(text);
}

class FunctionTable {
 public:
  FunctionTable(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    if (!callbacks.GetModuleFunctionTable(module, &table_, &size_)) size_ = 0;
  }

  template <class Function>
  void set(unsigned index, Function* function) {
    if (index < size_ && table_[index]) *table_[index] = reinterpret_cast<NvtxFunctionPointer>(function);
  }

 private:
  NvtxFunctionTable table_ = nullptr;
  unsigned size_ = 0;
};

void inject(const NvtxExportTableCallbacks& callbacks) {
  using Event = nvtxEventAttributes_t;
  using Domain = nvtxDomainHandle_t;
  FunctionTable core(callbacks, NVTX_CB_MODULE_CORE);
  core.set(NVTX_CBID_CORE_MarkEx, &mark<Event>);
  core.set(NVTX_CBID_CORE_MarkA, &mark<char>);
  core.set(NVTX_CBID_CORE_MarkW, &mark<wchar_t>);
  core.set(NVTX_CBID_CORE_RangeStartEx, &startRange<Event>);
  core.set(NVTX_CBID_CORE_RangeStartA, &startRange<char>);
  core.set(NVTX_CBID_CORE_RangeStartW, &startRange<wchar_t>);
  core.set(NVTX_CBID_CORE_RangeEnd, &endRange);
  core.set(NVTX_CBID_CORE_RangePushEx, &push<Event>);
  core.set(NVTX_CBID_CORE_RangePushA, &push<char>);
  core.set(NVTX_CBID_CORE_RangePushW, &push<wchar_t>);
  core.set(NVTX_CBID_CORE_RangePop, +[] { return popIn(nullptr); });
  core.set(NVTX_CBID_CORE_NameOsThreadA, &nameThread<char>);
  core.set(NVTX_CBID_CORE_NameOsThreadW, &nameThread<wchar_t>);

  FunctionTable domains(callbacks, NVTX_CB_MODULE_CORE2);
  domains.set(NVTX_CBID_CORE2_DomainMarkEx, +[](Domain, const Event* event) { mark(event); });
  domains.set(
      NVTX_CBID_CORE2_DomainRangeStartEx, +[](Domain, const Event* event) { return startRange(event); });
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, +[](Domain, nvtxRangeId_t range) { endRange(range); });
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, &pushIn<Event>);
  domains.set(NVTX_CBID_CORE2_DomainRangePop, &popIn);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA, &registerString<char>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringW, &registerString<wchar_t>);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, &intern<Domain, char>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, &intern<Domain, wchar_t>);
}

}  // namespace
}  // namespace heddle::profile

extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t exportTable) {
  const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(exportTable(NVTX_ETID_CALLBACKS));
  if (callbacks) heddle::profile::inject(*callbacks);
  return callbacks != nullptr;
}
