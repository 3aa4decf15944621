#pragma once

#include "engine/tensor/tensor.h"

#include <map>

namespace gs {

/// State that ops change: a variable, a table, a TensorArray.
class Resource : public Object {
public:
    /// Called before the first change after a state was saved, so it should be cheap.
    virtual std::shared_ptr<Resource> clone() const = 0;
};

template <class Derived>
class CopyableResource : public Resource {
public:
    std::shared_ptr<Resource> clone() const override
    {
        return std::make_shared<Derived>(static_cast<const Derived&>(*this));
    }
};

/// A reference variable or a resource variable.
class Variable final : public CopyableResource<Variable> {
public:
    explicit Variable(std::string name = {})
        : name(std::move(name))
    {
    }

    /// Throws, naming the variable, if it has not been initialised.
    const Tensor& read() const;
    std::string describe() const override;
    void forEachTensor(const std::function<void(const Tensor&)>& visit) const override;

    std::string name;
    Shape declaredShape = Shape::unknown();
    Tensor value;
};

/// All the state that outlives an op. A value: a copy is a snapshot, and shares each resource until it is changed.
class Resources {
public:
    using Id = int64_t;

    /// The resource of that name, made on first use. It lasts from run to run.
    Id named(const std::string& name, const std::function<std::shared_ptr<Resource>()>& make);
    /// A resource that lasts until the run ends.
    Id addTemporary(std::shared_ptr<Resource> resource);
    void dropTemporaries() { m_temporary.clear(); }

    /// A scalar of dtype Resource, or of Reference for a reference variable.
    static Tensor handle(Id id, DType dtype = DType::Resource);

    /// These throw if the handle is none, or is to something else.
    const Resource& at(const Tensor& handle) const;
    template <class T>
    const T& get(const Tensor& handle) const
    {
        const Resource& resource = at(handle);
        if (const auto* typed = dynamic_cast<const T*>(&resource))
            return *typed;
        failOnKind(resource);
    }
    template <class T>
    T& edit(const Tensor& handle)
    {
        get<T>(handle);
        return static_cast<T&>(unshared(handle));
    }

    /// Counts a node's executions over all runs, for its random numbers.
    uint64_t nextExecution(uint64_t node) { return m_executions[node]++; }

    const std::map<std::string, Id>& names() const { return *m_names; }
    void forEach(const std::function<void(const Resource&)>& visit) const;

private:
    [[noreturn]] static void failOnKind(const Resource& resource);
    const std::shared_ptr<Resource>& entry(const Tensor& handle) const;
    Resource& unshared(const Tensor& handle);

    std::shared_ptr<std::map<std::string, Id>> m_names = std::make_shared<std::map<std::string, Id>>();
    std::vector<std::shared_ptr<Resource>> m_lasting; ///< Ids from 0 up.
    std::vector<std::shared_ptr<Resource>> m_temporary; ///< Ids from -1 down.
    std::map<uint64_t, uint64_t> m_executions;
};

struct Node;

/// The name that Resources knows a node's variable or table by: its shared_name, else its own name, after any
/// container.
std::string resourceName(const Node& node);

} // namespace gs
