#include "ui/view/forms.h"

#include "ui/view/labels.h"

namespace gs::picture {
namespace {

bool holdsValue(const Node& node)
{
    const bool isFedHandle = node.op == "Placeholder" && node.outputTypes == std::vector{DType::Resource};
    return node.op == "Const" || node.op == "VariableV2" || node.op == "Variable" || node.op == "VarHandleOp"
        || isFedHandle;
}

bool isIdentity(const Node& node)
{
    return (node.op == "Identity" || node.op == "IdentityN" || node.op == "RefIdentity") && !node.inputs.empty();
}

/// Names that TensorFlow gives, and that so mean nothing to the model's author.
bool hasStockName(const Node& identity)
{
    const std::string_view name = lastSegment(identity.name);
    return name.starts_with("Identity") || name.starts_with("switch_") || name == "read" || name == "pred_id";
}

int resultPosition(NodeRef node)
{
    const std::vector<Port>& results = node.site->body.results;
    const auto found = std::ranges::find(results, node.index, &Port::node);
    return found == results.end() ? -1 : static_cast<int>(found - results.begin());
}

/// A loop variable that every iteration hands on unchanged.
bool isInvariant(const Body& body, int variable)
{
    if (variable >= std::ssize(body.results) || variable >= body.argumentCount
        || body.nodes[variable].outputTypes == std::vector{DType::Resource})
        return true;
    int node = body.results[variable].node;
    for (int step = 0; step < 8 && node >= 0 && body.nodes[node].op == "Identity" && isIdentity(body.nodes[node]);
         ++step)
        node = body.nodes[node].inputs[0].node;
    return node == variable;
}

} // namespace

bool isLoopBody(const Site& site)
{
    return site.caller && site.caller->role == Role::While && site.role == "body";
}

Forms::Forms(NodeIndexPtr index, const Simplifications& simplifications)
    : m_index(std::move(index))
    , m_embedsConstants(simplifications.embedsConstants)
    , m_hidesPlumbing(simplifications.hidesPlumbing)
    , m_isShown(m_index->size())
    , m_forms(m_index->size(), Form::Op)
    , m_firstOutput(m_index->size() + 1)
    , m_cardPosition(m_index->size(), -1)
{
    for (const std::string& path : simplifications.shownNodes) {
        if (const int id = m_index->find(path); id >= 0)
            m_isShown[id] = true;
    }
    for (const Endpoint& output : m_index->model().summary().outputs) {
        if (output.isMain)
            m_isShown[m_index->idOf(output.tensor.node)] = true;
    }
    for (int id = 0; id < m_index->size(); ++id) {
        for (int output = 0; output < (*m_index)[id]->outputCount(); ++output)
            m_sources.push_back({id, output});
        m_firstOutput[id + 1] = static_cast<int>(m_sources.size());
    }
    visitSite(m_index->model().graph().root());
}

Source Forms::sourceOf(TensorRef tensor) const
{
    if (!tensor)
        return {};
    const int id = m_index->idOf(tensor.node);
    const int position = m_firstOutput[id] + tensor.output;
    return position < m_firstOutput[id + 1] ? m_sources[position] : Source{isCard(id) ? id : -1, tensor.output};
}

std::vector<TensorRef> Forms::inputsOf(NodeRef node) const
{
    const Site& site = *node.site;
    if (node->role == Role::Argument && site.caller) {
        const Site& body = *site.caller.callees().back();
        const bool isOfCondition = isLoopBody(body) && &body != &site && node.index < body.body.argumentCount;
        return {isOfCondition ? TensorRef{body.node(node.index), 0} : site.argumentSource(node.index)};
    }
    std::vector<TensorRef> inputs;
    for (const Port input : node->inputs)
        inputs.push_back(site.tensor(input));
    if (m_forms[m_index->idOf(node)] != Form::Choice)
        return inputs;
    if (node->role == Role::Merge) {
        const Constructs& found = constructs(site);
        const Node& firstSwitch = site.body.nodes[found.all[found.places[node.index].construct].anchor];
        inputs.insert(inputs.begin(), site.tensor(firstSwitch.inputs[1]));
        return inputs;
    }
    inputs.resize(1);
    for (const Site* branch : node.callees()) {
        for (const Port result : branch->body.results)
            inputs.push_back(branch->tensor(result));
    }
    return inputs;
}

// Recurses only as deep as calls nest, which Graph limits.
void Forms::visitSite(const Site& site)
{
    m_constructs.try_emplace(&site.body, site.body);
    const size_t firstCard = m_cards.size();
    for (const int index : site.body.order) {
        const NodeRef node = site.node(index);
        if (node.callees().empty())
            settle(node, chooseForm(node, firstCard));
        else
            visitCaller(node);
    }
}

void Forms::visitCaller(NodeRef node)
{
    const size_t firstCard = m_cards.size();
    const auto callees = node.callees();
    if (node->role == Role::While) { // The condition reads the body's variables.
        visitSite(*callees.back());
        visitSite(*callees.front());
    } else {
        for (const Site* callee : callees)
            visitSite(*callee);
    }
    if (m_cards.size() == firstCard)
        return settle(node, Form::Op);
    if (node->role == Role::If || node->role == Role::Case)
        return settle(node, Form::Choice);
    m_cardsWithin[m_index->idOf(node)] = {m_cards[firstCard], m_cards.back()};
    settle(node, Form::Caller);
}

Form Forms::chooseForm(NodeRef node, size_t firstCardOfSite) const
{
    const bool isUsed = !node.site->body.uses[node.index].empty();
    const Duty duty = m_hidesPlumbing ? constructs(*node.site).duties[node.index] : Duty::None;
    if (duty == Duty::Variable || duty == Duty::NextValue || duty == Duty::Choice)
        return duty == Duty::Variable ? Form::Variable : duty == Duty::Choice ? Form::Choice : Form::NextValue;
    if (m_isShown[m_index->idOf(node)] || !node->problem.empty())
        return Form::Op;
    if (holdsValue(*node))
        return m_embedsConstants && isUsed ? Form::Embedded : Form::Op;
    if (duty == Duty::Plumbing)
        return passedForm(node);
    if (node->role == Role::Argument)
        return formOfArgument(node);
    if (isIdentity(*node) || node->op == "ReadVariableOp")
        return formOfRead(node, firstCardOfSite);
    const bool isIdleGate = node->op == "NoOp" && (node.site->caller || (isUsed && !waitsForCard(node)));
    return m_hidesPlumbing && isIdleGate ? Form::Bypassed : Form::Op;
}

Form Forms::formOfArgument(NodeRef node) const
{
    if (!m_hidesPlumbing)
        return Form::Op;
    return isLoopBody(*node.site) && !isInvariant(node.site->body, node.index) ? Form::Variable : passedForm(node);
}

Form Forms::formOfRead(NodeRef node, size_t firstCardOfSite) const
{
    const Site& site = *node.site;
    const bool isUsed = !site.body.uses[node.index].empty();
    const Form passed = passedForm(node);
    // A SavedModel keeps a spare read of each variable.
    const bool isSpare = passed == Form::Embedded && resultPosition(node) < 0 && node->op == "ReadVariableOp"
        && site.body.uses[node->inputs[0].node].size() > 1;
    if (passed == Form::Embedded && (isUsed || isSpare) && !waitsForCard(node))
        return passed;
    if (!m_hidesPlumbing || !isIdentity(*node) || passed == Form::Op)
        return Form::Op;
    if (const int result = resultPosition(node); result >= 0) {
        if (isLoopBody(site))
            return isInvariant(site.body, result) ? passed : Form::NextValue;
        const bool isMadeHere = m_cardPosition[passedSource(node, 0).node] >= static_cast<int>(firstCardOfSite);
        return isMadeHere ? passed : Form::Op;
    }
    const Port input = node->inputs[0];
    const bool followsSwitch =
        site.body.nodes[input.node].role == Role::Switch && constructs(site).duties[input.node] == Duty::Plumbing;
    const bool followsCaller = site.body.nodes[input.node].hasCallees();
    const bool isNoise = (isUsed || followsSwitch || followsCaller || site.caller) && hasStockName(*node);
    return isNoise && (site.caller || !waitsForCard(node)) ? passed : Form::Op;
}

/// The form of a node that only hands on its first input.
Form Forms::passedForm(NodeRef node) const
{
    const int source = passedSource(node, 0).node;
    if (source < 0)
        return Form::Op;
    return m_forms[source] == Form::Embedded && node->op != "IdentityN" ? Form::Embedded : Form::Bypassed;
}

bool Forms::waitsForCard(NodeRef node) const
{
    return std::ranges::any_of(node->controls, [&](int control) {
        const Form form = m_forms[m_index->idOf(node.site->node(control))];
        return form == Form::Op || form == Form::Caller;
    });
}

Source Forms::passedSource(NodeRef node, int output) const
{
    const Site& site = *node.site;
    if (node->role == Role::Argument)
        return site.caller ? sourceOf(inputsOf(node).front()) : Source{};
    if (node->hasCallees()) {
        const Site& function = *node.callees().back();
        const bool isGiven = output < std::ssize(function.body.results);
        return isGiven ? sourceOf(function.tensor(function.body.results[output])) : Source{};
    }
    const int input = node->op == "IdentityN" ? output : 0;
    return input < node->inputCount() ? sourceOf(site.tensor(node->inputs[input])) : Source{};
}

void Forms::settle(NodeRef node, Form form)
{
    const int id = m_index->idOf(node);
    m_forms[id] = form;
    if (isCard(id)) {
        m_cardPosition[id] = static_cast<int>(m_cards.size());
        m_cards.push_back(id);
        return;
    }
    if (holdsValue(*node))
        return;
    for (int output = 0; output < node->outputCount(); ++output)
        m_sources[m_firstOutput[id] + output] = passedSource(node, output);

    // A loop's results are drawn from its end, so that the picture reads in one direction.
    const Body& body = node.site->body;
    if (node->role == Role::Switch && node->outputCount() > 0
        && body.nodes[node->inputs[1].node].role == Role::LoopCond) {
        if (const int next = nextIterationOf(body, body.nodes[node->inputs[0].node]); next >= 0)
            m_sources[m_firstOutput[id]] = {m_index->idOf(node.site->node(next)), 0};
    }
}

} // namespace gs::picture
