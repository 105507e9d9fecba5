"""main.py RECIPE TARGET [SOURCE]: exports or quantises a model with ONNX Runtime's own tools."""

import json
import logging
import sys
from pathlib import Path

import decoder
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16, for safetensors)
import onnx
import resnet
from onnxruntime import InferenceSession
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_dynamic, quantize_static
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers.float16 import convert_float_to_float16
from safetensors.numpy import load_file


def in_4_bits(model, *operators):
    quantizer = MatMulNBitsQuantizer(model, block_size=32, is_symmetric=True, op_types_to_quantize=operators)
    quantizer.process()
    return quantizer.model.model


class Calibration(CalibrationDataReader):
    def __init__(self, inputs):
        self.inputs = inputs

    def get_next(self):
        return next(self.inputs, None)


def float16(target, source):
    onnx.save(convert_float_to_float16(onnx.load(source), keep_io_types=True), target)


def int8(target, source):
    quantize_dynamic(source, target, per_channel=True, weight_type=QuantType.QInt8)


def uint8(target, source):
    """Per tensor: ONNX Runtime Web hands WebNN a square matrix's per-column zero points as if they were per row."""
    quantize_dynamic(source, target, weight_type=QuantType.QUInt8)


def q4(target, source):
    onnx.save(in_4_bits(onnx.load(source), "MatMul"), target)


def resnet18(target, source):
    onnx.save(resnet.resnet18(load_file(source)), target)


def resnet18_int8(target, source):
    calibration = Calibration(resnet.calibration_inputs())
    quantize_static(source, target, calibration, per_channel=True, activation_type=QuantType.QUInt8)


def smollm2_q4(target, source=None):
    """Also writes continuation.json beside the model: what the float32 model decodes, which is too big for a page."""
    trained = source and load_file(source)
    model = decoder.smollm2((lambda name, _: trained[name].astype("float32")) if trained else decoder.seeded_weight)
    tokens, logits = decoder.continuation(InferenceSession(model.SerializeToString()), 8)
    Path(target).with_name("continuation.json").write_text(json.dumps({"tokens": tokens, "logits": logits.tolist()}))
    onnx.save(in_4_bits(model, "MatMul", "Gather"), target)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    recipes = {recipe.__name__: recipe for recipe in (float16, int8, uint8, q4, resnet18, resnet18_int8, smollm2_q4)}
    recipes[sys.argv[1]](*sys.argv[2:])
