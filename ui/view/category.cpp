#include "ui/view/category.h"

#include "engine/graph/signature.h"

#include <re2/re2.h>

namespace gs::picture {
namespace {

/// TensorFlow names its ops by family, so patterns cover them all. The first match wins, and the rest are Math.
const std::pair<Category, const char*> families[] = {
    {Category::Input, "^(Placeholder|_Arg$|_Recv$|IteratorGetNext|QueueDequeue)"},
    {Category::Data,
     "Dataset|Iterator|Queue|Reader|Summary|String|Regex|Unicode|Decode|Encode|Parse|Serialize|Deserialize|File|"
     "^(Save|Restore|Print|Substr|ReduceJoin|MergeV2Checkpoints|Audio|Mfcc|Adjust|RGB|HSV|Draw|Fingerprint)|"
     "NonMaxSuppression|Barrier|Stage|Unstage|PyFunc|^SparseCross"},
    {Category::State,
     "Variable|^(Const$|HostConst|Var[A-Z]|Assign|Apply|SparseApply|Resource|CountUpTo|Stack|TensorArray)|TensorList|"
     "TensorMap|Table|Accumulator|Random|Uniform$|Normal$|Multinomial|Sampler|^Scatter(Add|Sub|Mul|Div|Min|Max|"
     "Update)"},
    {Category::Control,
     "^(Ref|Stateless|_)?(Switch|Merge|Enter|Exit|NextIteration|LoopCond|While|If|Case|For)$|Call$|^(NoOp|Assert|"
     "Abort|ControlTrigger|CheckNumerics|StopGradient|PreventGradient|SymbolicGradient)|Send|Recv|_Retval|Collective|"
     "TPU|Nccl|Mutex|Optional"},
    {Category::Layer, "Conv([23]|$)|Convolution|MatMul|Einsum|LSTM|GRU|RNN|BiasAdd|Dilation|XlaDot"},
    {Category::Activation, "Relu|^(Elu|Selu|Sigmoid|Tanh|Softplus|Softsign|Softmax|LogSoftmax|Erf)(Grad)?$"},
    {Category::Normalization, "BatchNorm|InstanceNorm|^LRN|CrossEntropy|Loss"},
    {Category::Pooling,
     "Pool|Resize|^(Sum|Mean|Prod|Max|Min|All|Any|ArgMax|ArgMin|EuclideanNorm)$|Segment|Reduce|TopK"},
    {Category::Shape,
     "Shape|Reshape|Concat|Split|Slice|Gather|Scatter|Transpose|Pad|Identity|Cast|Bitcast|Reverse|Broadcast|Like$|"
     "^(Size|Rank|Pack|Unpack|Squeeze|ExpandDims|Tile|Fill|Range|LinSpace|OneHot|Roll|Where|Unique|Snapshot|Dynamic|"
     "Empty|Extract|InvertPermutation|ListDiff|SparseToDense|SparseFill|SparseReorder)|ToSpace|SpaceTo|[qQ]uantize(V.)?"
     "$"},
};

Category matchFamily(std::string_view op)
{
    static const auto patterns = [] {
        std::vector<std::unique_ptr<RE2>> compiled;
        for (const auto& family : families)
            compiled.push_back(std::make_unique<RE2>(family.second));
        return compiled;
    }();
    if (!findSignature(op))
        return Category::Other;
    for (size_t family = 0; family < patterns.size(); ++family) {
        if (RE2::PartialMatch(op, *patterns[family]))
            return families[family].first;
    }
    return Category::Math;
}

} // namespace

Category categoryOf(std::string_view op)
{
    thread_local std::map<std::string, Category, std::less<>> known;
    const auto found = known.find(op);
    return found != known.end() ? found->second : known.emplace(op, matchFamily(op)).first->second;
}

QString categoryName(Category category)
{
    constexpr const char* names[categoryCount] = {
        "Input", "Layer",        "Activation", "Normalization, loss", "Pooling, reduction", "Arithmetic",
        "Shape", "Control flow", "State",      "Data, text",          "Unknown op"};
    return names[static_cast<int>(category)];
}

} // namespace gs::picture
