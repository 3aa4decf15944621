#include "ui/view/caption.h"

#include "engine/tensor/text.h"
#include "ui/view/labels.h"

namespace gs::picture {
namespace {

constexpr size_t mostRows = 5;
constexpr int mostShownElements = 6;
/// A longer one would be cut in the middle of a number.
constexpr int longestList = 24;
/// A box with no more cards than this is a layer, and lists its ops.
constexpr int mostListedOps = 4;

using Lines = std::vector<Caption::Line>;

bool saysNothing(std::string_view name)
{
    constexpr std::string_view stock[] = {"Const", "resource", "ReadVariableOp", "unknown", "Placeholder_", "Enter"};
    return name.find_first_not_of("0123456789") == std::string_view::npos
        || std::ranges::any_of(stock, [&](std::string_view start) { return name.starts_with(start); });
}

QString shapeOfValue(const Fact& fact)
{
    const Shape& shape = fact.contents.size() == 1 ? fact.contents.front().shape : fact.shape;
    return shape.hasRank() ? shapeLabel(shape) : "any shape";
}

/// Six digits are enough to recognise a constant by.
QString elementsText(const Tensor& value)
{
    QStringList elements;
    for (int64_t at = 0; at < value.size(); ++at) {
        elements << (isFloat(value.dtype()) ? QString::number(value.toDouble(at), 'g', value.size() > 1 ? 3 : 6)
                                            : QString::fromStdString(elementText(value, at)));
    }
    return value.rank() == 0 ? elements.front() : '[' + elements.join(", ") + ']';
}

Caption::Line lineOf(const Outline& outline, int card, const Row& row)
{
    const NodeRef consumer = outline.index()[card];
    const NodeRef holder = outline.index()[row.node];
    const Form form = outline.flow().forms()[card];
    std::string_view key = lastSegment(holder->name);
    if (form == Form::Variable)
        key = "starts at";
    else if (const ArgSignature* argument = consumer->inputArg(row.input); argument && saysNothing(key))
        key = form == Form::Choice ? "input" : std::string_view(argument->name);
    if (holder->outputCount() == 0)
        return {displayText(key), {}, {row.node}};
    const Fact& fact = outline.index().model().shapes().fact({holder, 0});
    const bool isSmall =
        fact.value.hasValue() && !fact.isPartial && fact.value.size() <= mostShownElements && fact.value.rank() <= 1;
    const QString elements = isSmall ? elementsText(fact.value) : QString();
    const bool isShown = isSmall && (elements.size() <= longestList || !isNumeric(fact.value.dtype()));
    return {displayText(key), isShown ? elements : u'⟨' + shapeOfValue(fact) + u'⟩', {row.node}};
}

/// Weights of one shape, as a batch normalization's are, share a line.
void append(Lines& lines, Caption::Line line)
{
    if (lines.empty() || lines.back().value != line.value || !line.value.startsWith(u'⟨')
        || lines.back().nodes.size() >= 4) {
        lines.push_back(std::move(line));
    } else if (std::ranges::count(lines.back().nodes, line.nodes.front()) == 0) {
        lines.back().key += ", " + line.key;
        lines.back().nodes.push_back(line.nodes.front());
    }
}

void addRows(Lines& lines, const Outline& outline, int card)
{
    const std::vector<Row>& rows = outline.flow().rows(card);
    size_t shown = 0;
    for (; shown < rows.size() && (lines.size() < mostRows || shown + 1 == rows.size()); ++shown)
        append(lines, lineOf(outline, card, rows[shown]));
    if (shown < rows.size())
        lines.push_back({QString("%1 more").arg(rows.size() - shown)});
}

/// Edges that are not drawn leave a line that says so.
void addStubs(Lines& lines, const Outline& outline, int item)
{
    const Flow& flow = outline.flow();
    std::set<int> sources;
    std::set<int> consumers;
    for (int id = item; id < outline[item].end; ++id) {
        if (!outline[id].isCard())
            continue;
        for (const int link : flow.linksInto(outline[id].node)) {
            const int source = outline.itemOf(flow.links()[link].from);
            if (outline.cut(link) >= Cut::Aside && !outline.holds(item, source))
                sources.insert(source);
        }
        for (const int link : flow.linksOutOf(outline[id].node)) {
            const int consumer = outline.itemOf(flow.links()[link].to);
            if (outline.cut(link) == Cut::Hub && !outline.holds(item, consumer))
                consumers.insert(consumer);
        }
    }
    if (sources.size() > 2) {
        lines.push_back({"← " + counted(std::ssize(sources), "input")});
    } else {
        for (const int source : sources)
            lines.push_back({"← " + displayText(outline.index()[outline[source].node]->name)});
    }
    if (!consumers.empty())
        lines.push_back({"→ " + counted(std::ssize(consumers), "more use")});
}

/// The variable that a NextValue hands on to, or -1.
int variableOf(const Flow& flow, int next)
{
    for (const int link : flow.linksOutOf(next)) {
        if (flow.links()[link].kind == LinkKind::Implied)
            return flow.links()[link].to;
    }
    return -1;
}

/// A While's body may hand on an op's own result, and the variable then has no NextValue to say so.
void addNextValue(Lines& lines, const Outline& outline, NodeRef variable)
{
    const Forms& forms = outline.flow().forms();
    const int next = forms.sourceOf(variable.site->tensor(variable.site->body.results[variable.index])).node;
    if (next >= 0 && forms[next] != Form::NextValue)
        lines.push_back({"next is", displayText(lastSegment(outline.index()[next]->name))});
}

Caption captionOfCard(const Outline& outline, int item, bool showsNames)
{
    const int card = outline[item].node;
    const NodeRef node = outline.index()[card];
    const Form form = outline.flow().forms()[card];
    Caption caption;
    if (form == Form::Variable || (form == Form::NextValue && variableOf(outline.flow(), card) >= 0)) {
        caption.title = loopVariableName(outline, form == Form::Variable ? card : variableOf(outline.flow(), card));
        caption.subtitle = form == Form::Variable ? "" : "next";
    } else {
        std::string_view name = outline[item].title;
        if (lastSegment(name) == node->op) // It is said beside the name.
            name.remove_suffix(std::min(node->op.size() + 1, name.size()));
        caption.title = node->role == Role::Argument ? "Argument" : displayText(node->op);
        caption.subtitle = showsNames ? displayText(name) : "";
    }
    if (node->op == "Const" && node->outputCount() > 0) {
        caption.lines.push_back(lineOf(outline, card, {0, card}));
        caption.lines.back().key = "value";
    }
    addRows(caption.lines, outline, card);
    if (form == Form::Variable && node->role == Role::Argument)
        addNextValue(caption.lines, outline, node);
    addStubs(caption.lines, outline, item);
    return caption;
}

/// Such as "Conv2D ×5 · MatMul ×2", the commonest first.
QString layersIn(const Outline& outline, int box)
{
    constexpr size_t mostKinds = 2;
    std::map<std::string_view, int> counts;
    for (int id = box + 1; id < outline[box].end; ++id) {
        if (outline[id].isCard() && outline[id].layerCount > 0)
            ++counts[outline.index()[outline[id].node]->op];
    }
    std::vector<std::pair<std::string_view, int>> kinds(counts.begin(), counts.end());
    std::ranges::stable_sort(kinds, std::greater(), [](const auto& kind) { return kind.second; });
    QStringList parts;
    for (const auto& [op, count] : std::span(kinds).first(std::min(kinds.size(), mostKinds)))
        parts << displayText(op) + (count > 1 ? " ×" + grouped(count) : "");
    return parts.join(" · ") + (kinds.size() > mostKinds ? " …" : "");
}

void addContents(Lines& lines, const Outline& outline, int box)
{
    const Item& item = outline[box];
    QStringList ops;
    Lines weights;
    for (int id = box + 1;
         id < item.end && (item.layerCount <= 1 || item.cardCount <= mostListedOps) && item.kind != Kind::Series;
         ++id) {
        if (!outline[id].isCard())
            continue;
        const int card = outline[id].node;
        if (item.cardCount <= mostListedOps && item.kind != Kind::Aside)
            ops << displayText(outline.index()[card]->op);
        for (const Row& row : outline.flow().rows(card)) {
            const bool isLayer = outline[id].category == Category::Layer && weights.size() < 3 && !item.isAside;
            if (!isLayer || outline[id].parameters == 0)
                continue;
            if (Caption::Line line = lineOf(outline, card, row); line.value.startsWith(u'⟨'))
                append(weights, std::move(line));
        }
    }
    if (ops.empty() && item.layerCount > 1 && !item.isAside)
        lines.push_back({layersIn(outline, box)});
    const bool countsParameters = item.parameters > 0 && weights.empty() && !item.isAside;
    if (!ops.empty() && !countsParameters)
        lines.push_back({ops.join(" · ")});
    else
        lines.push_back({counted(item.nodeCount, "op"),
                         countsParameters ? amountLabel(static_cast<double>(item.parameters)) + " params" : ""});
    std::ranges::move(weights, std::back_inserter(lines));
}

QString noteOn(const Item& item)
{
    constexpr std::pair<Kind, const char*> words[] = {
        {Kind::Call, "call"}, {Kind::Loop, "loop"}, {Kind::Cond, "branches"}, {Kind::Section, "section"}};
    if (item.partCount > 1)
        return QString("%1 of %2").arg(item.part).arg(item.partCount);
    const auto word = std::ranges::find(words, item.kind, &std::pair<Kind, const char*>::first);
    return word == std::end(words) ? "" : word->second;
}

} // namespace

Caption captionOf(const Outline& outline, int id, bool isOpen, bool showsNames)
{
    const Item& item = outline[id];
    if (item.isCard())
        return captionOfCard(outline, id, showsNames);
    const int repeats = item.kind == Kind::Series ? item.members : item.repeats;
    Caption caption{titleOf(outline, id), noteOn(item), repeats > 1 ? QString("×%1").arg(repeats) : ""};
    if (!isOpen)
        addContents(caption.lines, outline, id);
    if (!isOpen && item.kind != Kind::Aside)
        addStubs(caption.lines, outline, id);
    return caption;
}

QString titleOf(const Outline& outline, int item)
{
    return displayText(outline[item].title);
}

QString loopVariableName(const Outline& outline, int card)
{
    const NodeRef node = outline.index()[card];
    const Forms& forms = outline.flow().forms();
    TensorRef start = forms.inputsOf(node).front();
    if (start && start.node->role == Role::Enter && !start.node->inputs.empty())
        start = forms.inputsOf(start.node).front();
    const std::string_view suffix = node->name.substr(node->name.find_last_not_of("0123456789") + 1);
    const QString number =
        node->role == Role::Argument ? QString::number(node.index) : displayText(suffix.empty() ? "0" : suffix);
    if (!start || saysNothing(lastSegment(start.node->name)))
        return "variable " + number;
    const Body& body = start.node.site->body;
    const auto startsLoop = [&](const Use& use) {
        return body.nodes[use.node].role == Role::Enter || body.nodes[use.node].role == Role::While;
    };
    const bool isShared = std::ranges::count_if(body.uses[start.node.index], startsLoop) > 1;
    return displayText(lastSegment(start.node->name)) + (isShared ? " (" + number + ')' : "");
}

QString tensorLabel(const Outline& outline, TensorRef tensor)
{
    if (tensor.output < 0 || tensor.output >= tensor.node->outputCount())
        return {};
    if (tensor.dtype() == DType::Resource || tensor.dtype() == DType::Variant)
        return tensor.dtype() == DType::Resource ? "handle" : "variant";
    const Shape& shape = outline.index().model().shapes().shape(tensor);
    return shape.isScalar() ? QString() : edgeLabel(shape);
}

} // namespace gs::picture
