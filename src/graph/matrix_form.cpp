#include "graph/matrix_form.h"

namespace webnn {

size_t firstColumnAxis(const Node& node) {
  const size_t rank = node.type.rank();
  if (const auto* norm = node.as<op::Normalize>()) return norm->endAxis == rank ? norm->beginAxis : norm->endAxis;
  return rank - 1;
}

std::optional<Variation> variationOf(const Shape& operand, const Node& node) {
  const Shape& result = node.type.shape;
  const Shape aligned = withRank(operand, result.size());
  const size_t split = firstColumnAxis(node);
  const size_t rows = elementCount(aligned, 0, split);
  const size_t columns = elementCount(aligned, split, aligned.size());
  if (rows != 1 && rows != elementCount(result, 0, split)) return std::nullopt;
  if (columns != 1 && columns != elementCount(result, split, result.size())) return std::nullopt;
  return Variation{.byRow = rows != 1, .byColumn = columns != 1};
}

}  // namespace webnn
