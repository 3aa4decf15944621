#include "tests/engine/gradient_cases.h"

namespace gs::build {
namespace {

using namespace std::string_literals;

void addElementwise(Cases& cases)
{
    for (const char* op : {"Neg",      "Abs",        "Sign",
                           "Square",   "Exp",        "Expm1",
                           "Log1p",    "Sin",        "Cos",
                           "Tan",      "Asin",       "Acos",
                           "Atan",     "Sinh",       "Cosh",
                           "Tanh",     "Asinh",      "Atanh",
                           "Sigmoid",  "Erf",        "Erfc",
                           "Erfinv",   "Relu",       "Elu",
                           "Selu",     "LeakyRelu",  "Softplus",
                           "Softmax",  "LogSoftmax", "Identity",
                           "Snapshot", "DeepCopy",   "DebugGradientIdentity",
                           "L2Loss"})
        cases.push_back({op, {{2, 3}}, [op](X x) { return make(op, {x[0] - 0.5}); }});
    for (const char* op : {"Sqrt", "Rsqrt", "Reciprocal", "Inv", "Log", "Acosh", "Lgamma"})
        cases.push_back({op, {{2, 3}}, [op](X x) { return make(op, {x[0] + 1}); }});
    for (const char* op : {"Digamma", "Softsign"})
        cases.push_back(of(op, {{2, 3}}, {}, {}, 1));
    cases.push_back({"Relu6", {{9}}, [](X x) { return make("Relu6", {x[0] * 20 - 7}); }});
    for (const char* op : {"Add",      "AddV2",    "Sub",         "Mul",     "MulNoNan", "Div",
                           "RealDiv",  "DivNoNan", "Pow",         "Maximum", "Minimum",  "SquaredDifference",
                           "FloorMod", "Mod",      "TruncateMod", "Atan2",   "Xlogy",    "Xlog1py",
                           "Xdivy",    "NextAfter"}) {
        cases.push_back(of(op, {{2, 1, 3}, {2, 1}}));
        cases.push_back(of(op, {{}, {3}}, {}, {}, 1));
    }
    for (const char* op : {"Select", "SelectV2"})
        cases.push_back(of(op, {{3}, {3}}, {Tensor::from<bool>({true, false, true})}));
    cases.insert(cases.end(),
                 {of("AddN", {{2}, {2}, {2}}),
                  of("AccumulateNV2", {{2}, {2}}, {}, {{"shape", Shape{2}}}),
                  of("IdentityN", {{2}, {2}}, {}, {}, 2, 1),
                  of("EnsureShape", {{2}}, {}, {{"shape", Shape{2}}}),
                  of("PlaceholderWithDefault", {{2}}, {}, {{"shape", Shape{2}}}),
                  of("Print", {{2}}),
                  of("CheckNumerics", {{2}}, {}, {{"message", "m"s}}),
                  of("CheckNumericsV2", {{2}}, {}, {{"message", "m"s}}),
                  single(of("Cast", {{3}}, {}, {{"DstT", DType::Float64}})),
                  {"ClipByValue", {{9}, {}, {}}, [](X x) {
                       return make("ClipByValue", {x[0], x[1] * 0.1 + 0.3, x[2] * 0.1 + 0.6});
                   }}});
}

void addReductions(Cases& cases)
{
    for (const char* op : {"Sum", "Mean", "Max", "Min", "Prod", "EuclideanNorm"}) {
        cases.push_back(of(op, {{2, 3, 2}}, {input, Ints{0, -1}}));
        cases.push_back(of(op, {{2, 3}}, {input, 1}, {{"keep_dims", true}}));
        cases.push_back(of(op, {{3}}, {input, 0}));
    }
    for (const char* op : {"Cumsum", "Cumprod"}) {
        cases.push_back(of(op, {{2, 3}}, {input, 1}));
        cases.push_back(of(op, {{3, 2}}, {input, 0}, {{"exclusive", true}, {"reverse", true}}));
    }
    cases.push_back(of("CumulativeLogsumexp", {{2, 3}}, {input, 1}, {{"reverse", true}}, 1));
    for (const char* op : {"SegmentSum", "SegmentProd", "SegmentMean", "SegmentMax", "SegmentMin"})
        cases.push_back(of(op, {{4, 2}}, {input, Ints{0, 0, 2, 2}}));
    for (const char* op : {"UnsortedSegmentSum", "UnsortedSegmentProd", "UnsortedSegmentMax", "UnsortedSegmentMin"})
        cases.push_back(of(op, {{4, 2}}, {input, Ints{1, -1, 1, 0}, 2}));
    for (const char* op : {"SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN"}) {
        cases.push_back(of(op, {{4, 2}}, {input, Ints{3, 0, 3}, Ints{0, 0, 1}}, {}, 1));
        cases.push_back(of(op + "WithNumSegments"s, {{4, 2}}, {input, Ints{3, 0, 3}, Ints{0, 0, 1}, 3}, {}, 1));
    }
}

void addMoves(Cases& cases)
{
    const Tensor pads = table({1, 0, 1, 2}, {2, 2});
    const Tensor none = table({0, 0}, {1, 2});
    const Tensor points = table({1, 0, 0, 2}, {2, 2});
    const Attrs blocks{{"block_size", int64_t{2}}};
    cases.insert(
        cases.end(),
        {of("Reshape", {{2, 3}}, {input, Ints{3, -1}}),
         of("ExpandDims", {{2}}, {input, 0}),
         of("Squeeze", {{2, 1}}),
         of("Transpose", {{2, 3, 2}}, {input, Ints{1, 2, 0}}),
         of("Roll", {{2, 3}}, {input, 1, 1}),
         of("ReverseV2", {{2, 3}}, {input, Ints{1}}),
         of("ReverseSequence", {{2, 3}}, {input, Ints{2, 3}}, {{"seq_dim", int64_t{1}}}),
         of("MatrixBandPart", {{3, 3}}, {input, 0, 1}),
         of("DepthToSpace", {{1, 1, 2, 4}}, {}, blocks),
         of("SpaceToDepth", {{1, 2, 2, 2}}, {}, blocks),
         of("SpaceToBatchND", {{1, 4, 1}}, {input, Ints{2}, none}),
         of("BatchToSpaceND", {{2, 2, 1}}, {input, Ints{2}, none}),
         of("Diag", {{3}}),
         of("DiagPart", {{2, 2}}),
         of("MatrixDiag", {{2, 2}}),
         of("MatrixDiagPart", {{2, 3}}, {}, {}, 1),
         of("MatrixDiagV3", {{2}}, {input, 1, -1, -1, 0}, {}, 1),
         of("MatrixDiagPartV3", {{2, 3}}, {input, 1, 0}, {}, 1),
         of("MirrorPad", {{2, 3}}, {input, pads}, {{"mode", "REFLECT"s}}),
         of("Pad", {{2, 3}}, {input, pads}),
         of("PadV2", {{2, 3}, {}}, {input, pads}),
         of("Concat", {{2, 1}, {2, 2}}, {1}),
         of("ConcatV2", {{2, 1}, {2, 2}}, {input, input, -1}),
         of("Split", {{2, 4}}, {1}, {{"num_split", int64_t{2}}}, 2, 1),
         of("SplitV", {{3, 2}}, {input, Ints{1, -1}, 0}, {{"num_split", int64_t{2}}}, 2, 1),
         of("Pack", {{2}, {2}}, {}, {{"axis", int64_t{1}}}),
         of("Unpack", {{2, 3}}, {}, {{"axis", int64_t{1}}, {"num", int64_t{3}}}, 2, 1),
         of("Slice", {{3, 3}}, {input, Ints{1, 0}, Ints{-1, 2}}),
         of("StridedSlice", {{3, 4}}, {input, Ints{1, 3}, Ints{2, 0}, Ints{1, -2}}, {{"shrink_axis_mask", int64_t{1}}}),
         of("Tile", {{2, 2}}, {input, Ints{2, 3}}),
         of("BroadcastTo", {{2, 1}}, {input, Ints{2, 2, 3}}),
         of("Fill", {{}}, {Ints{2, 2}}),
         of("LinSpace", {{}, {}}, {input, input, 4}),
         of("Gather", {{3, 2}}, {input, Ints{2, 0, 2}}),
         of("GatherV2", {{2, 3}}, {input, points, -1}),
         of("GatherV2", {{2, 3}}, {input, points, 1}, {{"batch_dims", int64_t{1}}}),
         of("GatherNd", {{2, 3}}, {input, points}),
         of("ScatterNd", {{2}}, {points, input, Ints{2, 3}}),
         of("TensorScatterAdd", {{2, 3}, {2}}, {input, points}),
         of("TensorScatterSub", {{2, 3}, {2}}, {input, points}),
         of("TensorScatterUpdate", {{2, 3}, {2}}, {input, points}),
         of("TopKV2", {{2, 4}}, {input, 2}),
         of("DynamicStitch", {{2}, {1}}, {Ints{2, 0}, Ints{1}}),
         of("ParallelDynamicStitch", {{2}, {1}}, {Ints{2, 0}, Ints{1}}),
         of("DynamicPartition", {{3, 2}}, {input, Ints{1, 0, 1}}, {{"num_partitions", int64_t{2}}}, 2, 1)});
}

void addRareMoves(Cases& cases)
{
    const Tensor points = table({1, 0, 0, 2, 1, 0}, {3, 2});
    const Tensor none = table({0, 0, 0, 0}, {2, 2});
    const Attrs blocks{{"block_size", int64_t{2}}};
    cases.insert(cases.end(),
                 {of("Reverse", {{2, 3}}, {input, Tensor::from<bool>({false, true})}),
                  of("SpaceToBatch", {{1, 2, 2, 1}}, {input, none}, blocks),
                  of("BatchToSpace", {{4, 1, 1, 1}}, {input, none}, blocks),
                  of("MatrixDiagV2", {{2, 3}}, {input, Ints{0, 1}, -1, -1, 0}),
                  of("MatrixDiagPartV2", {{3, 3}}, {input, Ints{-1, 1}, 0}), of("MatrixSetDiag", {{2, 3}, {2}}),
                  of("MatrixSetDiagV2", {{3, 3}, {2, 3}}, {input, input, Ints{0, 1}}),
                  of("MatrixSetDiagV3", {{3, 3}, {2, 3}}, {input, input, Ints{0, 1}}),
                  of("TensorScatterMax", {{2, 3}, {3}}, {input, points}),
                  of("TensorScatterMin", {{2, 3}, {3}}, {input, points}),
                  of("ScatterNdNonAliasingAdd", {{2, 3}, {3}}, {input, points}),
                  of("TensorStridedSliceUpdate", {{4}, {2}}, {input, Ints{0}, Ints{4}, Ints{2}}),
                  of("TopK", {{2, 4}}, {}, {{"k", int64_t{2}}}), of("NthElement", {{2, 4}}, {input, 1})});
}

Value wellConditioned(Value x)
{
    return x + Operand(table({3, 0, 0, 3}, {2, 2}), true);
}

void addLinalg(Cases& cases)
{
    for (const bool a : {false, true}) {
        for (const bool b : {false, true}) {
            const Shape left = a ? Shape{3, 2} : Shape{2, 3};
            const Shape right = b ? Shape{4, 3} : Shape{3, 4};
            const Attrs flips{{"adj_x", a}, {"adj_y", b}};
            cases.push_back(of("MatMul", {left, right}, {}, {{"transpose_a", a}, {"transpose_b", b}}));
            cases.push_back(of("BatchMatMulV2", {Shape{2} + left, right}, {}, flips));
        }
        const Attrs flip{{"adjoint", a}};
        cases.push_back(
            {"MatrixInverse", {{2, 2}}, [=](X x) { return make("MatrixInverse", {wellConditioned(x[0])}, flip); }});
        cases.push_back({"MatrixSolve", {{2, 2}, {2, 3}}, [=](X x) {
                             return make("MatrixSolve", {wellConditioned(x[0]), x[1]}, flip);
                         }});
    }
    cases.insert(
        cases.end(),
        {of("Cross", {{2, 3}, {2, 3}}),
         single(of("SparseMatMul", {{2, 3}, {3, 2}})),
         of("BatchMatMul", {{2, 1, 2}, {2, 2, 2}}),
         of("BatchMatMulV3", {{2, 1, 2}, {2, 2}}, {}, {{"Tout", DType::Float64}}),
         {"MatrixDeterminant", {{2, 2, 2}}, [](X x) { return make("MatrixDeterminant", {wellConditioned(x[0])}); }},
         {"LogMatrixDeterminant", {{2, 2}}, [](X x) {
              return make("LogMatrixDeterminant", {wellConditioned(x[0])}).op->output(1);
          }}});
    const std::vector<std::pair<std::string, std::vector<Shape>>> equations{{"ij,jk->ik", {{2, 3}, {3, 2}}},
                                                                            {"ij,kl->i", {{2, 3}, {3, 2}}},
                                                                            {"ii->", {{3, 3}}},
                                                                            {"ijk->kj", {{2, 3, 2}}},
                                                                            {"...ij,jk->...ik", {{2, 2, 3}, {3, 2}}},
                                                                            {"i...,i...->...", {{2, 3, 2}, {2, 1}}}};
    for (const auto& [equation, shapes] : equations)
        cases.push_back(of("Einsum", shapes, {}, {{"equation", equation}}));
}

void addNetworks(Cases& cases)
{
    const auto sliding = [](const Ints& strides, const Ints& window = {}) {
        Attrs attrs{{"strides", strides}, {"padding", "SAME"s}};
        if (!window.empty())
            attrs.emplace_back("ksize", window);
        return attrs;
    };
    const Ints stride{1, 2, 2, 1};
    const Ints stride3{1, 2, 1, 1, 1};
    const Shape image{1, 3, 3, 2};
    cases.insert(
        cases.end(),
        {of("BiasAdd", {{2, 3}, {3}}),
         of("BiasAddV1", {{2, 3}, {3}}),
         of("SoftmaxCrossEntropyWithLogits", {{2, 3}}, {input, Operand(Tensor::from<double>({0.2, 0.8, 0}, {1, 3}))}),
         {"cross entropy by labels",
          {{2, 3}, {2, 3}},
          [](X x) {
              return make("SoftmaxCrossEntropyWithLogits", {x[0], make("Softmax", {x[1]})});
          }},
         of("SparseSoftmaxCrossEntropyWithLogits", {{2, 3}}, {input, Ints{2, 0}}),
         single(of("Conv2D", {image, {2, 2, 2, 2}}, {}, sliding(stride))),
         single(of("DepthwiseConv2dNative", {image, {2, 2, 2, 2}}, {}, sliding(stride))),
         single(of("Conv3D", {{1, 3, 2, 1, 2}, {2, 2, 1, 2, 1}}, {}, sliding(stride3))),
         single(of("AvgPool", {image}, {}, sliding(stride, stride), 3)),
         single(of("MaxPool", {image}, {}, sliding(stride, stride), 3)),
         single(of("AvgPool3D", {image + Shape{1}}, {}, sliding(stride3, stride3), 3)),
         single(of("MaxPool3D", {image + Shape{1}}, {}, sliding(stride3, stride3), 3)),
         single(of("MaxPoolV2", {image}, {input, stride, stride}, {{"padding", "VALID"s}}, 3)),
         single(of("LRN", {image}, {}, {}, 1))});
    for (const char* op : {"ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor"})
        cases.push_back(single(of(op, {image}, {input, Ints{4, 2}}, {}, 1)));
    for (const char* op : {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}) {
        for (const bool isTraining : {false, true}) {
            const Tensor moment = Tensor::from(isTraining ? std::vector<float>{} : std::vector{0.5F, 2.F});
            cases.push_back(single(
                of(op, {image, {2}, {2}}, {input, input, input, moment, moment}, {{"is_training", isTraining}}, 1)));
        }
    }
}

void addWindows(Cases& cases)
{
    const Shape image{1, 3, 3, 2};
    const auto window = [](const char* name, const Ints& sizes, bool hasRates) {
        Attrs attrs{{"strides", Ints(sizes.size(), 1)}, {"padding", "SAME"s}, {name, sizes}};
        if (hasRates)
            attrs.emplace_back("rates", Ints(sizes.size(), 1));
        return attrs;
    };
    const Attrs fractions{
        {"pooling_ratio", std::vector{1.F, 1.5F, 1.F, 1.F}}, {"deterministic", true}, {"seed", int64_t{1}}};
    for (const char* op : {"FractionalAvgPool", "FractionalMaxPool"})
        cases.push_back(of(op, {image}, {}, fractions, 1));
    const Tensor twice = Tensor::from<float>({2, 2});
    cases.push_back(single(of("ScaleAndTranslate", {image}, {input, Ints{4, 4}, twice, twice}, {}, 1)));
    const Operand labelPlaces(table({0, 0, 0, 1}, {2, 2}), true);
    cases.insert(cases.end(),
                 {single(of("MaxPoolWithArgmax", {image}, {}, window("ksize", {1, 2, 2, 1}, false), 1)),
                  single(of("Dilation2D", {image, {2, 1, 2}}, {}, window("rates", {1, 1, 1, 1}, false), 1)),
                  of("ExtractImagePatches", {image}, {}, window("ksizes", {1, 2, 2, 1}, true)),
                  of("ExtractVolumePatches", {image + Shape{1}}, {}, window("ksizes", {1, 2, 1, 2, 1}, false)),
                  single(of("CropAndResize", {image, {1, 4}}, {input, input, Ints{0}, Ints{2, 2}}, {}, 1)),
                  single(of("CTCLoss", {{4, 1, 3}}, {input, labelPlaces, Ints{1, 0}, Ints{4}}, {}, 1))});
}

Value onList(std::string_view op, std::vector<Operand> inputs)
{
    return make(op, std::move(inputs), {{"element_dtype", DType::Float64}});
}

Value listOps(X x)
{
    Value list = onList("TensorListFromTensor", {x[0], -1});
    list = onList("TensorListSetItem", {list, 0, onList("TensorListGetItem", {list, 1, -1}) * x[1]});
    list = onList("TensorListPushBack", {onList("TensorListPopBack", {list, -1}), x[1]});
    list = onList("TensorListScatterIntoExistingList",
                  {list, square(onList("TensorListGather", {list, Ints{0, 0}, -1})), Ints{1, 3}});
    return onList("TensorListStack", {make("TensorListResize", {list, 3}), -1});
}

Value listCuts(X x)
{
    const Value parts = onList("TensorListSplit", {x[0], Ints{-1, 2}, Ints{1, 2}});
    const Value scattered =
        onList("TensorListScatterV2", {onList("TensorListConcatV2", {parts, -1, Ints{}}), Ints{2, 0, 1}, -1, 3});
    return onList("TensorListStack",
                  {onList("TensorListScatter", {onList("TensorListStack", {scattered, -1}), Ints{1, 2, 0}, -1}), -1});
}

Value arrayOps(X x)
{
    const Attrs typed{{"dtype", DType::Float64}};
    const auto array = [&](int size) {
        return x[0].op->block->builder.op("TensorArrayV3", {size}, {typed[0], {"clear_after_read", false}}).op;
    };
    Operation* first = array(3);
    Value flow = make("TensorArrayScatterV3", {first->output(), Ints{1, 0}, x[0], first->output(1)});
    flow = make("TensorArrayWriteV3",
                {first->output(), 2, square(make("TensorArrayReadV3", {first->output(), 0, flow}, typed)), flow});
    const Value rows = make("TensorArrayGatherV3", {first->output(), Ints{2, 0, 1}, flow}, typed);
    Operation* second = array(2);
    flow = make("TensorArraySplitV3", {second->output(), rows, Ints{1, 2}, second->output(1)});
    return make("TensorArrayConcatV3", {second->output(), flow}, typed);
}

} // namespace

std::vector<GradientCase> opCases()
{
    Cases cases{
        {"lists", {{4, 2}, {2}}, listOps}, {"cut lists", {{3, 2}}, listCuts}, {"arrays", {{2, 2}}, arrayOps, 1}};
    for (const auto add :
         {addElementwise, addReductions, addMoves, addRareMoves, addLinalg, addAlgebra, addNetworks, addWindows})
        add(cases);
    return cases;
}

} // namespace gs::build
