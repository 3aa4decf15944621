#include "ui/base/disposal.h"

namespace gs {

void dispose(std::shared_ptr<const void> value)
{
    if (value && qApp && QThread::currentThread() == qApp->thread() && !QCoreApplication::closingDown())
        QThreadPool::globalInstance()->start([held = std::move(value)] {});
}

} // namespace gs
