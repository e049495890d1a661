#include "Manual.h"

#include "core/project/Installation.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Theme.h"

#include <QDialog>
#include <QFileInfo>
#include <QPushButton>
#include <QTextBrowser>
#include <QTextTable>

namespace heddle::ui {

namespace {

/// Qt's own have double lines, and no room around their text.
void restyleTables(QTextDocument* document)
{
    for (QTextFrame* frame : document->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(Theme::current().rule);
            format.setCellPadding(5);
            format.setTopMargin(8);
            format.setBottomMargin(8);
            table->setFormat(format);
        }
    }
}

} // namespace

void showManual(QWidget* window, const QString& page)
{
    auto* browser = window->findChild<QTextBrowser*>("manual");
    if (!browser) {
        auto* dialog = new QDialog(window);
        dialog->setWindowTitle(QObject::tr("Heddle Manual"));
        dialog->resize(820, 600);
        browser = new QTextBrowser;
        browser->setObjectName("manual");
        browser->document()->setDocumentMargin(16);
        QPushButton* back = newButton("manualBack", QObject::tr("Back"));
        QPushButton* close = newButton("closeManual", QObject::tr("Close"));
        back->setEnabled(false);
        QObject::connect(browser, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
        QObject::connect(browser, &QTextBrowser::sourceChanged, [browser] { restyleTables(browser->document()); });
        QObject::connect(back, &QPushButton::clicked, browser, &QTextBrowser::backward);
        QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::close);
        filled(dialog, newColumn({{browser, 1}, newRow({back, {}, close})}), 8, 8);
    }
    const QString path = manualFolder() + '/' + page;
    if (QFileInfo::exists(path))
        browser->setSource(QUrl::fromLocalFile(path));
    else
        browser->setPlainText(QObject::tr("%1 is not installed.").arg(path));
    browser->window()->show();
    browser->window()->raise();
}

} // namespace heddle::ui
