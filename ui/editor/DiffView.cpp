#include "DiffView.h"

#include "SourceEditor.h"
#include "core/diff/LineDiff.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/Theme.h"

#include <QCheckBox>
#include <QPushButton>
#include <QScrollBar>
#include <QShortcut>
#include <Qsci/qscicommandset.h>
#include <algorithm>

namespace heddle::ui {

namespace {

enum Marker : uint8_t { Changed, Absent };
constexpr int contextLines = 3;

SourceEditor* newSide(const QString& objectName, QColor Theme::* colour)
{
    auto* side = new SourceEditor;
    side->setObjectName(objectName);
    side->setCaretLineVisible(false);
    side->zoomOut();
    side->setBraceMatching(QsciScintilla::NoBraceMatch);
    side->setMarginType(SourceEditor::LineNumberMargin, QsciScintilla::TextMarginRightJustified);
    side->setMarginMarkerMask(SourceEditor::SeverityMargin, 0);
    // Both keep their bars, so that their rows stay level.
    side->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    for (const Marker marker : {Changed, Absent})
        side->markerDefine(QsciScintilla::Background, marker);
    Theme::follow(side, [side, colour] {
        const Theme& theme = Theme::current();
        side->setMarkerBackgroundColor(theme.tint(theme.*colour, 0.18F), Changed);
        side->setMarkerBackgroundColor(theme.shade, Absent);
        side->setMarginWidth(SourceEditor::LineNumberMargin, "00000+");
    });
    return side;
}

void fill(SourceEditor* side, const std::vector<DiffRow>& rows, std::string_view DiffRow::* line, int DiffRow::* number,
          char sign)
{
    std::string text;
    for (const DiffRow& row : rows)
        text.append((row.*line).substr(0, (row.*line).find_first_of("\r\n"))) += '\n';
    side->setReadOnly(false);
    side->markerDeleteAll();
    side->clearMarginText();
    side->loadSource(text);
    side->setReadOnly(true);
    for (int index = 0; index < int(rows.size()); ++index) {
        const DiffRow& row = rows[index];
        const bool isAbsent = (row.*line).empty();
        if (row.isChange())
            side->markerAdd(index, isAbsent ? Absent : Changed);
        if (!isAbsent)
            side->setMarginText(index, QString::number(row.*number) + (row.isChange() ? sign : ' '),
                                QsciScintillaBase::STYLE_LINENUMBER);
    }
}

} // namespace

DiffView::DiffView()
    : m_title(newHeading({}, 1, nullptr))
    , m_summary(newPlainLabel("diffSummary", nullptr))
    , m_wholeFile(new QCheckBox(tr("&Whole file")))
    , m_apply(newButton("apply", tr("&Apply")))
    , m_next(newButton("nextChange", tr("&Next Change")))
    , m_before(newSide("before", &Theme::warning))
    , m_after(newSide("after", &Theme::accent))
{
    m_title->setObjectName("diffTitle");
    m_apply->setToolTip(tr("Puts this text into the editor, as one undo step"));
    QPushButton* back = newButton("closeDiff", tr("Back to Source"));
    back->setToolTip(tr("Esc"));
    QWidget* header =
        filled(new QWidget, newRow({{newColumn({m_title, m_summary}), 1}, m_wholeFile, m_next, m_apply, back}), 6, 6);
    filled(this, newColumn({header, {newRow({m_before, m_after}), 1}}), 0, 0);
    setFocusProxy(m_after);

    for (const auto& [from, to] : {std::pair{m_before, m_after}, {m_after, m_before}}) {
        connect(from->verticalScrollBar(), &QScrollBar::valueChanged, to->verticalScrollBar(), &QScrollBar::setValue);
        connect(from->horizontalScrollBar(), &QScrollBar::valueChanged, to->horizontalScrollBar(),
                &QScrollBar::setValue);
        // Scintilla would keep Esc for itself.
        from->standardCommands()->find(QsciCommand::Cancel)->setKey(0);
    }
    m_wholeFile->setObjectName("wholeFile");
    connect(m_wholeFile, &QCheckBox::toggled, this, &DiffView::compare);
    connect(m_apply, &QPushButton::clicked, this, &DiffView::applyRequested);
    connect(m_next, &QPushButton::clicked, this, &DiffView::showNextChange);
    connect(back, &QPushButton::clicked, this, &DiffView::closeRequested);
    connect(new QShortcut(Qt::Key_Escape, this), &QShortcut::activated, this, &DiffView::closeRequested);
}

void DiffView::setContent(const Content& content)
{
    m_title->setText(content.title);
    m_summary->setText(content.summary);
    m_apply->setVisible(content.canBeApplied);

    m_wholeFile->setVisible(!content.kernelAfter.empty());
    m_content = content;
    compare();
}

void DiffView::compare()
{
    const std::vector<DiffRow> rows = m_wholeFile->isChecked() || m_content.kernelAfter.empty()
        ? sideBySide(m_content.before, m_content.after)
        : sideBySide(m_content.kernelBefore, m_content.kernelAfter);
    fill(m_before, rows, &DiffRow::before, &DiffRow::beforeNumber, '-');
    fill(m_after, rows, &DiffRow::after, &DiffRow::afterNumber, '+');
    m_changeRows.clear();
    for (size_t index = 0; index < rows.size(); ++index) {
        if (rows[index].isChange() && (index == 0 || !rows[index - 1].isChange()))
            m_changeRows << int(index);
    }
    m_next->setEnabled(m_changeRows.size() > 1);
    m_shownChange = -1;
    showNextChange();
}

void DiffView::showNextChange()
{
    if (m_changeRows.isEmpty())
        return;
    m_shownChange = (m_shownChange + 1) % m_changeRows.size();
    for (SourceEditor* side : {m_before, m_after})
        side->setFirstVisibleLine(std::max(m_changeRows[m_shownChange] - contextLines, 0));
}

} // namespace heddle::ui
