"""ResNet-18 from timm's weights, with each batch norm folded into its convolution, as PyTorch exports it."""

import numpy as np
from graph import Graph

SIDE = 224


def resnet18(weights):
    graph = Graph()

    def convolve(x, conv, norm, stride=1):
        kernel = weights[f"{conv}.weight"]
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        bias = weights[f"{norm}.bias"] - scale * weights[f"{norm}.running_mean"]
        window = {"strides": [stride] * 2, "pads": [kernel.shape[-1] // 2] * 4, "kernel_shape": kernel.shape[2:]}
        return graph.node("Conv", x, kernel * scale[:, None, None, None], bias, **window)

    def block(x, name):
        shrinks = f"{name}.downsample.0.weight" in weights
        y = graph.node("Relu", convolve(x, f"{name}.conv1", f"{name}.bn1", 2 if shrinks else 1))
        y = convolve(y, f"{name}.conv2", f"{name}.bn2")
        shortcut = convolve(x, f"{name}.downsample.0", f"{name}.downsample.1", 2) if shrinks else x
        return graph.node("Relu", graph.node("Add", y, shortcut))

    x = graph.node("Relu", convolve(graph.input("pixels", "float32", [1, 3, SIDE, SIDE]), "conv1", "bn1", 2))
    x = graph.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for layer in range(1, 5):
        x = block(block(x, f"layer{layer}.0"), f"layer{layer}.1")
    x = graph.node("Flatten", graph.node("GlobalAveragePool", x))
    logits = graph.output("logits", "float32", [1, len(weights["fc.bias"])])
    graph.node("Gemm", x, weights["fc.weight"], weights["fc.bias"], transB=1, results=[logits])
    return graph.model("resnet18")


def calibration_inputs():
    """Seeded mosaics, from coarse to fine, over the range of a normalised picture."""
    random = np.random.default_rng(1)
    for tile in [2, 4, 7, 8, 14, 16, 28, 56] * 2:
        tiles = random.uniform(-2, 2, [1, 3, SIDE // tile, SIDE // tile]).astype("float32")
        yield {"pixels": tiles.repeat(tile, 2).repeat(tile, 3)}
