#include "GuiArguments.h"
#include "ui/MainWindow.h"

#include <QApplication>
#include <QTimer>
#include <cstdio>
#include <fmt/format.h>

using namespace heddle;

namespace {

int fail(const std::string& message)
{
    fmt::print(stderr, "heddle-gui: {}\n", message);
    return 1;
}

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
        || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

/// Qt's off-screen platform remarks on each thing that a window manager would have done.
void printUnlessPlatformRemark(QtMsgType, const QMessageLogContext&, const QString& message)
{
    if (!message.startsWith("This plugin does not support") && !message.startsWith("QStandardPaths:"))
        fmt::print(stderr, "{}\n", message.toStdString());
}

int saveScreenshot(ui::MainWindow& window, const QString& path)
{
    // Nested layouts take a few turns of the event loop to make room for the last texts.
    constexpr int settlingMs = 100;
    QObject::connect(&window, &ui::MainWindow::becameIdle,
                     [] { QTimer::singleShot(settlingMs, [] { QApplication::exit(); }); });
    QApplication::exec();
    return window.grab().save(path, "PNG") ? 0 : fail(path.toStdString() + ": cannot be written");
}

} // namespace

int main(int argc, char** argv)
{
    const Result<GuiArguments> arguments = parseGuiArguments({argv, argv + argc});
    if (!arguments) {
        fmt::print(stderr, "heddle-gui: {}\n{}", arguments.error().message, guiUsage);
        return 2;
    }
    if (arguments->wantsHelp) {
        fmt::print("{}", guiUsage);
        return 0;
    }

    const bool wantsScreenshot = !arguments->screenshot.isEmpty();
    if (wantsScreenshot && !arguments->file.isEmpty()) {
        if (const Result<std::string> source = readSource(arguments->file.toStdString()); !source)
            return fail(source.error().message);
    }
    if (!hasDisplay()) {
        if (!wantsScreenshot)
            return fail("there is no display. `heddle analyze`, `heddle rewrite` and `heddle tune` need none.");
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }

    qInstallMessageHandler(printUnlessPlatformRemark);

    // Qt would take words such as -style for its own, even among the program's arguments.
    int programNameOnly = 1;
    const QApplication application(programNameOnly, argv);
    QApplication::setApplicationName("Heddle");
    QApplication::setApplicationVersion(HEDDLE_VERSION);

    ui::MainWindow window(arguments->settings);
    window.show();
    if (!arguments->file.isEmpty())
        window.openFile(arguments->file);
    return wantsScreenshot ? saveScreenshot(window, arguments->screenshot) : QApplication::exec();
}
