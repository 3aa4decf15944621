// A quick pass over the fuzz targets, with the same mutations every time. GRAPHSTEP_ROUNDS asks for more of them.
// Inputs that once showed a fault are kept in found/TARGET/.

#include "engine/io/files.h"
#include "tests/engine/scarce_memory.h"
#include "tests/fuzz/mutation.h"

#include <QtTest>

using namespace gs::fuzz;

class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Target& target : allTargets())
            QTest::newRow(target.name.c_str()) << index++;
    }

    void initTestCase() { gs::makeMemoryScarce(); }

    void mutatedSeedsAreUsedOrRefused()
    {
        QFETCH_GLOBAL(int, index);
        const Target& target = allTargets()[index];
        const Seeds seeds = target.seeds();
        QVERIFY(std::ranges::any_of(seeds, [&](const std::string& seed) { return target.accepts(seed); }));
        const int rounds = std::max(qEnvironmentVariableIntValue("GRAPHSTEP_ROUNDS"), 300);
        std::mt19937 random(1);
        int refusals = 0;
        for (int round = 0; round < rounds; ++round) {
            const std::string& seed = seeds[random() % seeds.size()];
            refusals +=
                !target.accepts(target.prototype && round % 8 != 0 ? withFieldsChanged(seed, *target.prototype, random)
                                                                   : withBytesChanged(seed, random));
        }
        QVERIFY(refusals > 0);
    }

    void oldFaultsStayFixed()
    {
        QFETCH_GLOBAL(int, index);
        const Target& target = allTargets()[index];
        for (const QFileInfo& file : QDir(QString("fuzz/found/") + target.name.c_str()).entryInfoList(QDir::Files))
            QVERIFY_THROWS_NO_EXCEPTION(target.accepts(gs::readFile(file.filePath().toStdString())));
    }
};

QTEST_GUILESS_MAIN(FuzzTest)
#include "fuzz_test.moc"
