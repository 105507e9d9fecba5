#include "runtime/compile.h"

#include "base/text.h"
#include "graph/dump.h"
#include "kernels/quantized/quads.h"
#include "passes/passes.h"
#include "passes/rewriter.h"
#include "runtime/placement.h"
#include "runtime/scheduling.h"
#include "runtime/selection.h"

namespace webnn {

Schedule compile(Graph graph, const CompileOptions& options) {
  using enum Optimization;
  const auto reached = [&](const char* stage) {
    if (options.dump != nullptr) *options.dump += format("# {}\n{}\n", {stage, dump(graph)});
  };

  for (ValueId id = 0; id < graph.size(); ++id) {
    if (graph[id].is<op::Input>()) graph[id].operation = op::Input{id};
  }
  Rewriter::prune(graph);
  reached("as built");

  widenFloat16(graph);
  if (options.allows(Patterns)) recognizePatterns(graph);
  if (options.allows(Quantized)) keepQuantized(graph, kernels::multipliesQuadsExactly());
  expandQuantization(graph);
  reached("lowered");

  if (options.allows(Layout)) spreadTransposedConvs(graph);
  if (options.allows(Layout)) sinkLayouts(graph);
  formViews(graph, options.allows(Views));
  reached("laid out");

  formPrograms(graph, options.allows(Fusion));
  if (options.allows(Attention)) fuseAttention(graph);
  selectAlgorithms(graph, options);
  reached("fused and packed");

  return schedule(graph, place(graph, options.allows(Views)), options.threads);
}

}  // namespace webnn
