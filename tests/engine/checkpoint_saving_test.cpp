// A kill may come between any two changes to a folder, so this program looks at the checkpoint after each.

#include "engine/io/checkpoints/checkpoint.h"
#include "tests/engine/scratch.h"

#include <fcntl.h>
#include <unistd.h>

using namespace gs;
namespace fs = std::filesystem;

namespace {

std::function<void()> afterChange;
bool hasHardLinks = true;

int observed(int status)
{
    if (status == 0 && afterChange)
        afterChange();
    return status;
}

void save(const std::string& prefix, const std::vector<std::string>& names, int version)
{
    std::vector<SavedTensor> tensors;
    for (const std::string& name : names)
        tensors.push_back({name, "", Tensor::scalar(version)});
    writeBundle(prefix, tensors);
}

/// Such as "1 1", or what is wrong.
QString versionsIn(const std::string& prefix)
{
    try {
        const auto checkpoint = Checkpoint::open(prefix, [](const std::string& file) { return file; });
        return QString("%1 %2").arg(checkpoint->read("a").toInt()).arg(checkpoint->read("b").toInt());
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace

// These take the place of the C library's.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char* from, const char* to) noexcept
{
    return observed(renameat(AT_FDCWD, from, AT_FDCWD, to));
}

extern "C" int link(const char* from, const char* to) noexcept
{
    errno = EPERM;
    return hasHardLinks ? observed(linkat(AT_FDCWD, from, AT_FDCWD, to, 0)) : -1;
}

extern "C" int remove(const char* file) noexcept
{
    return observed(unlink(file));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

class CheckpointSavingTest : public QObject {
    Q_OBJECT

private slots:
    void theOldOrTheNewIsAlwaysWhole_data()
    {
        QTest::addColumn<bool>("withLinks");
        QTest::newRow("with hard links") << true;
        QTest::newRow("without") << false;
    }

    void theOldOrTheNewIsAlwaysWhole()
    {
        QFETCH(bool, withLinks);
        hasHardLinks = withLinks;
        const Scratch scratch;
        const std::string prefix = scratch / "model";
        const std::array<std::string, 2> parts{scratch / "left", scratch / "right"};
        save(prefix, {"a", "b"}, 0);
        QStringList seen;
        afterChange = [&] { seen << versionsIn(prefix); };
        const auto stopLooking = qScopeGuard([] { afterChange = {}; });
        for (int version = 0; const int shards : {1, 2, 2, 1}) {
            seen = {versionsIn(prefix)};
            ++version;
            if (shards == 1) {
                save(prefix, {"a", "b"}, version);
            } else {
                save(parts[0], {"a"}, version);
                save(parts[1], {"b"}, version);
                mergeBundles(parts, prefix);
            }
            seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
            QCOMPARE(seen, QStringList({QString("%1 %1").arg(version - 1), QString("%1 %1").arg(version)}));
            QVERIFY(fs::exists(bundleDataFile(prefix, shards - 1, shards)));
            QCOMPARE(std::distance(fs::directory_iterator(scratch / ""), {}), 1 + shards);
        }
        mergeBundles({&prefix, 1}, prefix);
        QCOMPARE(seen.last(), "4 4");
    }
};

QTEST_GUILESS_MAIN(CheckpointSavingTest)
#include "checkpoint_saving_test.moc"
