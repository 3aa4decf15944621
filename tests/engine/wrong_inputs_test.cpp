// Every kernel and shape rule that the corpus reaches is given wrong ranks, sizes, indices, dtypes and attributes.
// GRAPHSTEP_ROUNDS asks for more rounds than the quick default.

#include "tests/engine/op_trial.h"
#include "tests/engine/recorded_case.h"
#include "tests/engine/scarce_memory.h"

#include <QtTest>

using namespace gs;

class WrongInputsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { makeMemoryScarce(); }

    void opsRefuseOrAgreeWithTheirRules_data() { addCaseRows({"corpus/ops", "corpus/recorded", "corpus/flow"}); }

    void opsRefuseOrAgreeWithTheirRules()
    {
        QFETCH(QString, folder);
        const int rounds = std::max(qEnvironmentVariableIntValue("GRAPHSTEP_ROUNDS"), 40);
        std::mt19937 random(1);
        std::map<std::string_view, std::string> faults;
        const std::vector<OpSample> samples = samplesOf(folder.toStdString());
        for (const OpSample& sample : samples) {
            for (int round = 0; round < rounds && faults[sample.node->op].empty(); ++round) {
                Choices choices(random);
                faults[sample.node->op] = faultWithWrongInputs(sample, choices);
            }
        }
        std::string all;
        for (const auto& [op, fault] : faults)
            all += fault.empty() ? "" : fault + '\n';
        QVERIFY2(all.empty(), all.c_str());
    }
};

QTEST_GUILESS_MAIN(WrongInputsTest)
#include "wrong_inputs_test.moc"
