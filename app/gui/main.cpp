#include "GuiArguments.h"
#include "ui/MainWindow.h"
#include "ui/widgets/Banner.h"
#include "ui/window/EditorArea.h"

#include <QApplication>
#include <QIcon>
#include <QStandardPaths>
#include <QTemporaryDir>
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

int saveScreenshot(const GuiArguments& arguments)
{
    // The picture neither depends on the user's settings nor changes them.
    const QTemporaryDir stateFolder;
    ui::MainWindow window(stateFolder.path(), arguments.settings);
    window.resize(ui::MainWindow::smallSize);
    window.show();
    if (!arguments.file.isEmpty() && !window.openFile(arguments.file))
        return fail(window.bench().area->banner()->message().toStdString());

    // Nested layouts take a few turns of the event loop to make room for the last texts.
    constexpr int settlingMs = 100;
    QTimer poll;
    poll.callOnTimeout([&, wasIdle = false]() mutable {
        if (std::exchange(wasIdle, window.isIdle()) && wasIdle)
            QApplication::exit();
    });
    poll.start(settlingMs);
    QApplication::exec();
    const QString& path = arguments.screenshot;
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
    QApplication::setDesktopFileName("heddle");
    QApplication::setWindowIcon(QIcon(":/heddle.svg"));
    if (wantsScreenshot)
        return saveScreenshot(*arguments);

    ui::MainWindow window(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation), arguments->settings);
    window.show();
    if (!arguments->file.isEmpty())
        window.openFile(arguments->file);
    return QApplication::exec();
}
