#include "engine/ops/resources.h"

#include "engine/graph/node.h"

namespace gs {

const Tensor& Variable::read() const
{
    if (!value.hasValue())
        throw Error(fmt::format("the variable {} has not been initialised", name),
                    "Run its initializer first (--init OP), or open the model with its checkpoint.");
    return value;
}

std::string Variable::describe() const
{
    return fmt::format("{}variable {}", value.hasValue() ? "" : "uninitialised ", name);
}

void Variable::forEachTensor(const std::function<void(const Tensor&)>& visit) const
{
    if (value.hasValue())
        visit(value);
}

Resources::Id Resources::named(const std::string& name, const std::function<std::shared_ptr<Resource>()>& make)
{
    if (const auto known = m_names->find(name); known != m_names->end())
        return known->second;
    m_lasting.push_back(make());
    if (m_names.use_count() > 1)
        m_names = std::make_shared<std::map<std::string, Id>>(*m_names);
    return (*m_names)[name] = std::ssize(m_lasting) - 1;
}

Resources::Id Resources::addTemporary(std::shared_ptr<Resource> resource)
{
    m_temporary.push_back(std::move(resource));
    return -std::ssize(m_temporary);
}

Tensor Resources::handle(Id id, DType dtype)
{
    Tensor result(dtype, {});
    *result.mutableElements<Id>() = id;
    return result;
}

const std::shared_ptr<Resource>& Resources::entry(const Tensor& handle) const
{
    require((handle.dtype() == DType::Resource || handle.dtype() == DType::Reference) && handle.size() > 0,
            "expected a variable or another resource, but got {} {}", handle.dtype(), handle.shape());
    const Id id = *handle.elements<Id>();
    require(id >= -std::ssize(m_temporary) && id < std::ssize(m_lasting), "the resource no longer exists");
    return id >= 0 ? m_lasting[id] : m_temporary[-id - 1];
}

const Resource& Resources::at(const Tensor& handle) const
{
    return *entry(handle);
}

Resource& Resources::unshared(const Tensor& handle)
{
    auto& resource = const_cast<std::shared_ptr<Resource>&>(entry(handle));
    if (resource.use_count() > 1)
        resource = resource->clone();
    return *resource;
}

void Resources::failOnKind(const Resource& resource)
{
    fail("this op cannot work on its input, which is: {}", resource.describe());
}

void Resources::forEach(const std::function<void(const Resource&)>& visit) const
{
    for (const auto* group : {&m_lasting, &m_temporary}) {
        for (const auto& resource : *group)
            visit(*resource);
    }
}

std::string resourceName(const Node& node)
{
    // Eager TensorFlow gives this shared name to mean "share with nobody".
    constexpr std::string_view anonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
    const auto container = node.attrOr<std::string>("container", "");
    const auto shared = node.attrOr<std::string>("shared_name", "");
    return (container.empty() ? "" : container + "::")
        + (shared.empty() || shared == anonymous ? std::string(node.name) : shared);
}

} // namespace gs
