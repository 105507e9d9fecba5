"""Writes an ONNX graph one node at a time."""

import numpy as np
from onnx import helper, numpy_helper

CONTRIB = "com.microsoft"


def port(name, dtype, shape):
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)


class Graph:
    def __init__(self):
        self.nodes, self.initializers, self.inputs, self.outputs = [], [], [], []

    def input(self, name, dtype, shape):
        self.inputs.append(port(name, dtype, shape))
        return name

    def output(self, name, dtype, shape):
        """Declares an output, for a node to name among its results."""
        self.outputs.append(port(name, dtype, shape))
        return name

    def constant(self, array):
        name = f"constant{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(np.asarray(array), name))
        return name

    def node(self, op, *operands, results=None, **attributes):
        """Adds a node and gives the name of its first result. An operand is a name, or an array for a constant."""
        name = f"{op}{len(self.nodes)}"
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        self.nodes.append(helper.make_node(op, inputs, results or [f"{name}.out"], name, **attributes))
        return self.nodes[-1].output[0]

    def model(self, name):
        graph = helper.make_graph(self.nodes, name, self.inputs, self.outputs, self.initializers)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)
