#include "engine/graph/cancellation.h"

#include <utility>

namespace gs {
namespace {

thread_local const CancellableLoad* currentLoad = nullptr;

} // namespace

CancellableLoad::CancellableLoad(std::function<bool()> isCancelled)
    : m_isCancelled(std::move(isCancelled))
    , m_outer(std::exchange(currentLoad, this))
{
}

CancellableLoad::~CancellableLoad()
{
    currentLoad = m_outer;
}

void CancellableLoad::check()
{
    if (currentLoad && currentLoad->m_isCancelled())
        throw LoadCancelled();
}

} // namespace gs
