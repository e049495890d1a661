#include "WindowDriver.h"

#include "ui/panes/SuggestionList.h"
#include "ui/panes/TimingPlot.h"
#include "ui/widgets/Banner.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QLabel>
#include <QPushButton>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <algorithm>

namespace heddle::test {

WindowDriver::WindowDriver(const ui::GpuCalls& gpuCalls, const Project& settings)
    : window(settings, gpuCalls)
{
    for (QAbstractListModel* model : window.findChildren<QAbstractListModel*>())
        new QAbstractItemModelTester(model, model);
    window.show();
    if (!QTest::qWaitForWindowExposed(&window))
        qFatal("the window did not appear");
}

int WindowDriver::rowOf(ui::Remark::Kind kind) const
{
    const auto found = std::ranges::find(remarks(), kind, &ui::Remark::kind);
    return found == remarks().end() ? -1 : int(found - remarks().begin());
}

QString WindowDriver::labelText(const QString& name) const
{
    return find<QLabel>(name)->text();
}

QString WindowDriver::bannerText() const
{
    const auto* banner = find<ui::Banner>();
    return banner->isVisible() ? banner->message() : QString();
}

bool WindowDriver::isEnabled(const QString& buttonName) const
{
    return find<QPushButton>(buttonName)->isEnabled();
}

int WindowDriver::dotCount() const
{
    return find<ui::TimingPlot>()->dotCount();
}

QString WindowDriver::writeFile(const std::string& bytes, const QString& name) const
{
    const QString path = folder.filePath(name);
    if (const Status status = writeAtomically(path.toStdString(), bytes); !status)
        qFatal("%s", status.error().message.c_str());
    return path;
}

bool WindowDriver::openAndWait(const QString& path)
{
    return window.openFile(path) && waitUntilIdle();
}

bool WindowDriver::waitUntilIdle(int timeoutMs) const
{
    return QTest::qWaitFor([this] { return window.isIdle(); }, timeoutMs);
}

void WindowDriver::click(const QString& buttonName) const
{
    QTest::mouseClick(find<QPushButton>(buttonName), Qt::LeftButton);
}

void WindowDriver::clickRow(int row) const
{
    auto* list = find<ui::SuggestionList>();
    const QModelIndex index = list->model()->index(row, 0);
    list->scrollTo(index);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(index).center());
}

void WindowDriver::typeAtStart(const QString& text) const
{
    QTest::keyClick(editor(), Qt::Key_Home, Qt::ControlModifier);
    for (const QChar character : text) {
        if (character == '\n')
            QTest::keyClick(editor(), Qt::Key_Return);
        else
            QTest::sendKeyEvent(QTest::Click, editor(), Qt::Key_unknown, QString(character), {});
    }
}

void WindowDriver::trigger(const QKeySequence& shortcut) const
{
    const QList<QAction*> actions = window.findChildren<QAction*>();
    const auto action = std::ranges::find(actions, shortcut, &QAction::shortcut);
    if (action == actions.end())
        qFatal("no menu entry has the shortcut %s", qPrintable(shortcut.toString()));
    (*action)->trigger();
}

QString WindowDriver::answering(QMessageBox::StandardButton answer, const std::function<void()>& action)
{
    QString question;
    QTimer poll;
    poll.callOnTimeout([&] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            question = box->text();
            QTest::mouseClick(box->button(answer), Qt::LeftButton);
        }
    });
    poll.start(10);
    action();
    return question;
}

QString WindowDriver::toolTipAt(QWidget* widget, const QPoint& point)
{
    // A tooltip fades out slowly, so the last one is replaced first.
    const QString none = "none";
    QToolTip::showText({}, none);
    QHelpEvent event(QEvent::ToolTip, point, widget->mapToGlobal(point));
    QApplication::sendEvent(widget, &event);
    return QToolTip::text() == none ? QString() : QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
}

} // namespace heddle::test
