"""One decoding step of SmolLM2-135M, in the operators that ONNX Runtime's exporters use for a Llama."""

import numpy as np
from graph import CONTRIB, Graph
from onnx import TensorProto

LAYERS, WIDTH, HIDDEN, VOCABULARY = 30, 576, 1536, 49152
HEADS, CACHED_HEADS, HEAD_SIZE = 9, 3, 64
POSITIONS, ROTARY_BASE, EPSILON = 8192, 100_000, 1e-5


def smollm2(weight):
    """`weight(name, shape)` gives a float32 array. The cache has a fixed size; the mask says how much is filled."""
    graph = Graph()
    tokens = graph.input("input_ids", "int64", [1, 1])
    positions = graph.input("position_ids", "int64", [1, 1])
    mask = graph.input("attention_mask", "int64", [1, "cache_size"])

    filled = graph.node("ReduceSum", mask, np.int64([1]), keepdims=0)
    last = graph.node("Cast", graph.node("Sub", filled, np.int64([1])), to=TensorProto.INT32)
    size = graph.node("Cast", graph.node("Gather", graph.node("Shape", mask), np.int64(1)), to=TensorProto.INT32)
    angles = np.outer(np.arange(POSITIONS), ROTARY_BASE ** -np.linspace(0, 1, HEAD_SIZE // 2, endpoint=False))
    rotations = [graph.constant(wave(angles).astype("float32")) for wave in (np.cos, np.sin)]

    def project(x, name, rows, columns):
        return graph.node("MatMul", x, weight(f"{name}.weight", [columns, rows]).T)

    def normalize(x, name):
        return graph.node("SimplifiedLayerNormalization", x, weight(f"{name}.weight", [WIDTH]), epsilon=EPSILON)

    def attend(x, name, layer):
        q, k, v = (
            project(x, f"{name}.{part}_proj", WIDTH, heads * HEAD_SIZE)
            for part, heads in zip("qkv", (HEADS, CACHED_HEADS, CACHED_HEADS))
        )
        q, k = (graph.node("RotaryEmbedding", part, positions, *rotations, domain=CONTRIB) for part in (q, k))
        shape = [1, CACHED_HEADS, "cache_size", HEAD_SIZE]
        past = [graph.input(f"past_key_values.{layer}.{part}", "float32", shape) for part in ("key", "value")]
        present = [graph.output(f"present.{layer}.{part}", "float32", shape) for part in ("key", "value")]
        attributes = {"domain": CONTRIB, "num_heads": HEADS, "kv_num_heads": CACHED_HEADS}
        y = graph.node("GroupQueryAttention", q, k, v, *past, last, size, results=[name, *present], **attributes)
        return project(y, f"{name}.o_proj", WIDTH, WIDTH)

    def feed_forward(x, name):
        gate, up = (project(x, f"{name}.{part}_proj", WIDTH, HIDDEN) for part in ("gate", "up"))
        gated = graph.node("Mul", graph.node("Mul", gate, graph.node("Sigmoid", gate)), up)
        return project(gated, f"{name}.down_proj", HIDDEN, WIDTH)

    table = weight("model.embed_tokens.weight", [VOCABULARY, WIDTH])
    x = graph.node("Gather", table, tokens)
    for layer in range(LAYERS):
        name = f"model.layers.{layer}"
        x = graph.node("Add", x, attend(normalize(x, f"{name}.input_layernorm"), f"{name}.self_attn", layer))
        x = graph.node("Add", x, feed_forward(normalize(x, f"{name}.post_attention_layernorm"), f"{name}.mlp"))
    logits = graph.output("logits", "float32", [1, 1, VOCABULARY])
    graph.node("MatMul", normalize(x, "model.norm"), table.T, results=[logits])
    return graph.model("smollm2")


def seeded_weight(name, shape):
    """Stands in for the trained weights."""
    random = np.random.default_rng(list(name.encode()))
    return random.normal(1 if len(shape) == 1 else 0, WIDTH**-0.5, shape).astype("float32")


def continuation(session, count):
    """The tokens that a session feeds itself, greedily, after a first one, and the logits that follow each."""
    pasts = [port.name for port in session.get_inputs() if port.name.startswith("past")]
    cache = [np.zeros([1, CACHED_HEADS, count, HEAD_SIZE], "float32")] * len(pasts)
    tokens, rows = [1], []
    for position in range(count):
        mask = np.int64([np.arange(count) <= position])
        feeds = {"input_ids": np.int64([tokens[-1:]]), "position_ids": np.int64([[position]]), "attention_mask": mask}
        *cache, logits = session.run(None, feeds | dict(zip(pasts, cache)))
        rows.append(logits.ravel())
        tokens.append(int(logits.argmax()))
    return tokens[:count], np.concatenate(rows)
