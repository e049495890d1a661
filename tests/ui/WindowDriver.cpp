#include "WindowDriver.h"

#include "ui/plots/TimingPlot.h"
#include "ui/state/Document.h"
#include "ui/widgets/Banner.h"
#include "ui/window/EditorArea.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenuBar>
#include <QPushButton>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <algorithm>

namespace heddle::test {

WindowDriver::WindowDriver(const ui::GpuCalls& gpuCalls, const Project& given, const QString& stateFolder)
    : window(stateFolder.isEmpty() ? folder.filePath("state") : stateFolder, given, gpuCalls)
{
    new QAbstractItemModelTester(find<ui::SuggestionModel>(), &window);
    window.resize(ui::MainWindow::smallSize);
    window.show();
    if (!QTest::qWaitForWindowExposed(&window))
        qFatal("the window did not appear");
}

ui::SourceEditor* WindowDriver::editor() const
{
    const ui::Document* document = window.bench().area->current();
    return document ? document->editor() : nullptr;
}

QPoint WindowDriver::pointOf(int position) const
{
    return {int(editor()->SendScintilla(QsciScintillaBase::SCI_POINTXFROMPOSITION, 0, position)) + 2,
            int(editor()->SendScintilla(QsciScintillaBase::SCI_POINTYFROMPOSITION, 0, position)) + 4};
}

int WindowDriver::tabCount() const
{
    return int(window.bench().area->documents().size());
}

int WindowDriver::rowOf(const QString& title) const
{
    const auto found = std::ranges::find(remarks(), title, &ui::Remark::title);
    return found == remarks().end() ? -1 : int(found - remarks().begin());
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

bool WindowDriver::openAndWait(const QString& path) const
{
    return window.openFile(path) && waitUntilIdle();
}

bool WindowDriver::waitUntilIdle(int timeoutMs) const
{
    return QTest::qWaitFor([this] { return window.isIdle(); }, timeoutMs);
}

void WindowDriver::closeAll()
{
    while (tabCount() > 0)
        answering(QMessageBox::Discard, [this] { press(Qt::CTRL | Qt::Key_W); });
    find<ui::Banner>()->hide();
}

void WindowDriver::click(const QString& buttonName) const
{
    auto* button = find<QAbstractButton>(buttonName);
    if (!button->isVisible())
        qFatal("the button '%s' cannot be seen", qPrintable(buttonName));
    // A radio button reacts only at its left.
    QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
}

void WindowDriver::clickRow(int row) const
{
    auto* list = find<QListView>("suggestions");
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

void WindowDriver::typeInto(QWidget* field, const QString& text)
{
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
}

void WindowDriver::press(QKeyCombination keys)
{
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        qFatal("the window did not become active");
    QTest::keyClick(window.focusWidget() ? window.focusWidget() : &window, keys.key(), keys.keyboardModifiers());
}

void WindowDriver::showPane(ui::Docks::Id pane)
{
    press(Qt::ALT | Qt::Key(int(Qt::Key_1) + pane));
    QCoreApplication::processEvents();
    QVERIFY(waitUntilIdle());
}

void WindowDriver::chooseFromMenu(const QStringList& entries) const
{
    QMenu* menu = nullptr;
    for (const QString& entry : entries) {
        const QList<QAction*> actions = menu ? menu->actions() : window.menuBar()->actions();
        const auto action =
            std::ranges::find_if(actions, [&](QAction* one) { return one->text().remove('&').startsWith(entry); });
        if (action == actions.end() || !(*action)->isEnabled())
            qFatal("the menu offers no '%s'", qPrintable(entry));
        QMenu* submenu = (*action)->menu();
        if (menu)
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
        else
            QTest::mouseClick(window.menuBar(), Qt::LeftButton, {}, window.menuBar()->actionGeometry(*action).center());
        if ((menu = submenu) && !QTest::qWaitFor([&] { return menu->isVisible(); }))
            qFatal("the menu '%s' did not open", qPrintable(entry));
    }
}

void WindowDriver::handling(const std::function<void(QWidget*)>& handle, const std::function<void()>& action)
{
    QTimer poll;
    poll.callOnTimeout([&] {
        if (QWidget* dialog = QApplication::activeModalWidget())
            handle(dialog);
    });
    poll.start(10);
    action();
}

QString WindowDriver::answering(QMessageBox::StandardButton answer, const std::function<void()>& action)
{
    QString question;
    const auto reply = [&](QWidget* dialog) {
        auto* box = qobject_cast<QMessageBox*>(dialog);
        question = box->text();
        QTest::mouseClick(box->button(answer), Qt::LeftButton);
    };
    handling(reply, action);
    return question;
}

QString WindowDriver::naming(const QString& name, const std::function<void()>& action) const
{
    const QString path = folder.filePath(name);
    const auto reply = [&](QWidget* dialog) {
        auto* field = dialog->findChild<QLineEdit*>("fileNameEdit");
        field->setText(path);
        QTest::keyClick(field, Qt::Key_Return);
    };
    handling(reply, action);
    return path;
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
