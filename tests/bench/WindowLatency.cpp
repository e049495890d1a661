// Times how long a new process takes to paint the window, and every event of the GUI thread during a long search.
#include "tests/support/Fixtures.h"
#include "tests/ui/ScriptedGpu.h"
#include "tests/ui/WindowDriver.h"
#include "ui/plots/TimingPlot.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTabWidget>
#include <QTableView>
#include <QTest>
#include <QThread>
#include <algorithm>
#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

namespace {

constexpr double startLimitMs = 500;
constexpr double eventLimitMs = 50;
constexpr int starts = 7;
constexpr int variantCount = 2000;
constexpr int variantPauseUs = 2500;
constexpr const char* childOption = "--only-start";

double millisecondsOf(const QElapsedTimer& clock)
{
    return double(clock.nsecsElapsed()) / 1e6;
}

class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override
    {
        if (QThread::currentThread() != thread())
            return QApplication::notify(receiver, event);
        const char* name = receiver->metaObject()->className();
        const int type = event->type();
        QElapsedTimer clock;
        clock.start();
        const bool result = QApplication::notify(receiver, event);
        if (const double ms = millisecondsOf(clock); ms > longestMs) {
            longestMs = ms;
            longestName = fmt::format("event {} to a {}", type, name);
        }
        return result;
    }

    double longestMs = 0;
    std::string longestName;
};

/// From before the process exists until it says that it has painted.
double medianStartMs()
{
    std::vector<double> times;
    for (int count = 0; count < starts; ++count) {
        QProcess child;
        QElapsedTimer clock;
        clock.start();
        child.start(QCoreApplication::applicationFilePath(), {childOption});
        if (!child.waitForReadyRead())
            qFatal("the window did not start");
        times.push_back(millisecondsOf(clock));
        child.waitForFinished();
    }
    std::ranges::sort(times);
    return times[starts / 2];
}

int startOnly()
{
    WindowDriver driver;
    driver.window.repaint();
    fmt::print("painted\n");
    return std::fflush(stdout);
}

/// A search of gemm.cu, whose winner changes the editor's text as a real one does.
void script(ScriptedGpu& gpu, const std::string& source)
{
    gpu.variants.resize(1);
    for (int number = 0; number < variantCount; ++number) {
        const std::string plan =
            fmt::format("unroll={},launch-shape={}x{}", number, 1 << number % 8, 1 << number / 8 % 6);
        VariantResult& variant =
            gpu.variants.emplace_back(madeUpVariant(plan, 0.2 + 0.004 * (number * 7919 % variantCount)));
        variant.kernelText = source;
        variant.samplesMs.resize(20, variant.samplesMs[1]);
    }
    gpu.pauseUs = variantPauseUs;
    gpu.result->sites.front().variants = gpu.variants;
    gpu.result->exportText = "// tuned\n" + source;
}

/// Opens the diffs of a few variants, and then types, which has the source analysed again.
void fidget(WindowDriver& driver)
{
    auto* plot = driver.find<ui::TimingPlot>();
    for (int count = 0; count < 10; ++count) {
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->dotPosition(plot->dotCount() * count / 10));
        QTest::qWait(200);
    }
    driver.press(Qt::ALT | Qt::Key_0);
    driver.typeAtStart("// mine\n");
}

} // namespace

int main(int argc, char** argv)
{
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    TimedApplication application(argc, argv);
    if (QCoreApplication::arguments().contains(childOption))
        return startOnly();

    const double startMs = medianStartMs();
    fmt::print("start to first paint: {:.0f} ms (median of {}; limit {})\n", startMs, starts, startLimitMs);

    ScriptedGpu gpu;
    const QString path = checkoutPath("tests/programs/workloads/gemm.cu");
    script(gpu, contentsOf(path));
    WindowDriver driver(gpu.calls());
    if (!driver.openAndWait(path))
        qFatal("%s", qPrintable(driver.bannerText()));
    bool isQuick = startMs <= startLimitMs;
    const std::array<std::pair<const char*, std::function<void()>>, 4> views{
        {{"timings", [] { }},
         {"timings, clicking and typing", [&] { fidget(driver); }},
         {"block shapes", [&] { driver.find<QTabWidget>("resultPlots")->setCurrentIndex(1); }},
         {"roofline", [&] { driver.window.bench().docks->reveal(ui::Docks::Roofline); }}}};
    for (const auto& [name, watch] : views) {
        application.longestMs = 0;
        driver.click("benchmark");
        QTest::qWait(1000);
        watch();
        const bool hasEnded = driver.waitUntilIdle();
        driver.showPane(ui::Docks::Results);
        if (!hasEnded || driver.find<QTableView>("variants")->model()->rowCount() <= variantCount)
            qFatal("the search did not show all its variants");
        QTest::qWait(100);
        fmt::print("longest event in a search of {} variants, {}: {:.1f} ms ({}; limit {})\n", variantCount, name,
                   application.longestMs, application.longestName, eventLimitMs);
        isQuick = isQuick && application.longestMs <= eventLimitMs;
    }
    return isQuick ? 0 : 1;
}
