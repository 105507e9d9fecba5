// Compiling and running graphs. A plan's handle is its address.
#include "runtime/plan.h"

#include <emscripten/bind.h>

#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "bindings/exchange.h"
#include "parallel/worker.h"
#include "runtime/compile.h"

namespace webnn::bindings {
namespace {

enum Status : uint8_t { Done, Again, OutOfMemory };

Address compilePlan(Address builder, Address text) {
  std::unique_ptr<Plan> plan;
  const Address reply = serve(text, [&](const Json& request) -> Result<Json> {
    std::string dump;
    CompileOptions options{.threads = request["threads"].get<uint32_t>(),
                           .dump = request["dump"] == true ? &dump : nullptr};
    for (const Json& name : request["disabled"]) {
      const auto index =
          std::ranges::find(kOptimizationNames, name.get_ref<const std::string&>()) - kOptimizationNames.begin();
      options.disabled |= 1U << index;
    }
    Graph graph = std::exchange(*pointerAt<Graph>(builder), {});
    for (const Json& output : request["outputs"]) graph.outputs.push_back(output.get<ValueId>());
    plan = std::make_unique<Plan>(compile(std::move(graph), options), options.threads);

    Json description;
    description["plan"] = addressOf(plan.get());
    description["inputs"] = plan->schedule().inputs;
    description["bindings"] = addressOf(static_cast<const void*>(plan->bindings()));
    description["parallel"] = plan->isParallel();
    if (options.dump != nullptr) description["dump"] = std::move(dump);
    return description;
  });
  if (reply != 0) std::ignore = plan.release();
  return reply;
}

Address optimisations() {
  return serve(0, [](const Json& /*request*/) -> Result<Json> {
    Json names;
    for (const std::string_view name : kOptimizationNames) names.push_back(std::string(name));
    return names;
  });
}

uint32_t prepare(Address plan) {
  try {
    return pointerAt<Plan>(plan)->prepare() ? Done : Again;
  } catch (...) {
    return OutOfMemory;
  }
}

uint32_t run(Address plan) { return pointerAt<Plan>(plan)->run() ? Done : Again; }

void runStep(Address plan, uint32_t index) { pointerAt<Plan>(plan)->runStep(index); }

void destroyPlan(Address plan) { delete pointerAt<Plan>(plan); }

Address describePlan(Address address) {
  return serve(0, [&](const Json& /*request*/) -> Result<Json> {
    const Plan& plan = *pointerAt<Plan>(address);
    Json description;
    description["steps"] = Json::array();
    for (const Step& step : plan.schedule().steps) {
      Json& entry = description["steps"].emplace_back();
      entry["name"] = step.name;
      entry["shapes"] = step.shapes;
      entry["flops"] = static_cast<uint64_t>(step.flops);
    }
    description["weightBytes"] = plan.weightBytes();
    description["arenaBytes"] = plan.schedule().arenaBytes;
    return description;
  });
}

Address createWorker() {
  try {
    return addressOf(parallel::allocateWorker());
  } catch (...) {
    return 0;
  }
}

/// In WebAssembly a function's address is its index in the table.
uint32_t workerEntry() { return reinterpret_cast<uint32_t>(&parallel::runWorker); }

}  // namespace

EMSCRIPTEN_BINDINGS(plan) {
  emscripten::function("compile", compilePlan);
  emscripten::function("optimisations", optimisations);
  emscripten::function("prepare", prepare);
  emscripten::function("run", run);
  emscripten::function("runStep", runStep);
  emscripten::function("destroyPlan", destroyPlan);
  emscripten::function("describePlan", describePlan);
  emscripten::function("createWorker", createWorker);
  emscripten::function("workerEntry", workerEntry);
}

}  // namespace webnn::bindings
