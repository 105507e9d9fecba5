#include "bindings/exchange.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <string>

namespace webnn::bindings {
namespace {

/// nlohmann::json allocates as it destroys a value, where a failure would end the module. So a request holds this much
/// back, and lets go of it when an allocation first fails.
constexpr size_t kReserveBytes = 64 << 10;
constexpr size_t kReserveBytesPerCharacter = 32;

std::unique_ptr<void, decltype(&std::free)> reserve(nullptr, std::free);

void releaseReserveAndFail() {
  reserve.reset();
  throw std::bad_alloc();
}

}  // namespace

Address serve(Address text, const std::function<Result<Json>(const Json& request)>& handler) {
  static std::string reply;
  const char* characters = text == 0 ? "null" : pointerAt<const char>(text);
  reserve.reset(std::malloc(kReserveBytes + (kReserveBytesPerCharacter * std::strlen(characters))));
  if (!reserve) return 0;
  std::set_new_handler(releaseReserveAndFail);
  try {
    const Json request = Json::parse(characters);
    const Result<Json> result = handler(request);
    reply = result ? result->dump() : Json{{"error", result.error().message}}.dump();
    reserve.reset();
    return addressOf(reply.c_str());
  } catch (...) {
    reserve.reset();
    return 0;
  }
}

}  // namespace webnn::bindings
